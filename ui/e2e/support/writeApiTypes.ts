import { writeFile } from "node:fs/promises";
import { API_TYPES_FILE, generateApiTypes } from "./apiTypes";
import { startServer } from "./server";

const server = process.env.WADI_URL ? { url: process.env.WADI_URL, stop: undefined } : await startServer();
try {
  await writeFile(API_TYPES_FILE, await generateApiTypes(server.url));
} finally {
  await server.stop?.();
}
