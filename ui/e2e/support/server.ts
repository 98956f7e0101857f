import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const PROJECT_ROOT = resolve(import.meta.dirname, "../../..");
const PROGRAM = resolve(PROJECT_ROOT, process.env.WADI_BUILD_DIR ?? "build/release", "bin/wadi");
const START_TIMEOUT_MS = 60_000;

export interface Server {
  url: string;
  connectorsDirectory: string;
  /** Runs a command as the data directory's owner, and gives what it prints. */
  command: (...words: string[]) => Promise<string>;
  stop: () => Promise<void>;
}

/** Starts the real server on a free loopback port, with an empty data directory that `stop` removes. */
export async function startServer(): Promise<Server> {
  const dataDirectory = await mkdtemp(join(tmpdir(), "wadi-ui-"));
  const child = spawn(PROGRAM, ["serve", "--data-dir", dataDirectory, "--listen", "127.0.0.1:0"], {
    cwd: dataDirectory,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  let ended = false;
  const end = once(child, "close")
    .catch((error) => (log += String(error)))
    .finally(() => (ended = true));
  const stop = async () => {
    child.kill("SIGTERM");
    await end;
    await rm(dataDirectory, { recursive: true, force: true });
  };
  const command = async (...words: string[]) =>
    (await promisify(execFile)(PROGRAM, [...words, "--data-dir", dataDirectory])).stdout.trim();

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!ended && Date.now() < deadline) {
    const url = (await readFile(join(dataDirectory, "server-url"), "utf8").catch(() => "")).trim();
    const health = url && (await fetch(`${url}/api/v1/health`).catch(() => undefined));
    if (health && health.ok) return { url, connectorsDirectory: join(dataDirectory, "connectors"), command, stop };
    await sleep(100);
  }
  await stop();
  throw new Error(`${PROGRAM} did not start. Run make build, or set WADI_BUILD_DIR.\n${log}`);
}
