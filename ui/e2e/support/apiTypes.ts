import { resolve } from "node:path";
import openapiTS, { astToString } from "openapi-typescript";

export const API_TYPES_FILE = resolve(import.meta.dirname, "../../src/api/schema.d.ts");

export async function generateApiTypes(serverUrl: string): Promise<string> {
  const types = await openapiTS(new URL("/api/v1/api-docs", serverUrl), { silent: true });
  return `// Generated from the server's OpenAPI document by \`npm run api-types\`.\n\n${astToString(types)}`;
}
