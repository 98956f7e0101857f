import { execFile } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const PROGRAMS = "/usr/lib/postgresql/15/bin";
/** PostgreSQL refuses to run as root. */
const LAUNCHER = process.getuid?.() === 0 ? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] : [];

export interface Postgres {
  port: number;
  sql: (statements: string) => Promise<unknown>;
  stop: () => Promise<void>;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Starts a real server for logical replication on a free loopback port, with data that `stop` removes. */
export async function startPostgres(): Promise<Postgres> {
  const directory = await mkdtemp(join(tmpdir(), "wadi-ui-postgres-"));
  await chmod(directory, 0o777);
  const port = await freePort();
  const env = { ...process.env, PGDATA: "data", PGHOST: "127.0.0.1", PGPORT: String(port), PGUSER: "postgres" };
  const run = (program: string, ...words: string[]) =>
    promisify(execFile)("env", [...LAUNCHER, join(PROGRAMS, program), ...words], { cwd: directory, env });

  await run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
  const settings = "-c wal_level=logical -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off";
  await run("pg_ctl", "start", "--log=log", "--options", settings);
  return {
    port,
    sql: (statements) => run("psql", "--no-psqlrc", "--command", statements),
    stop: async () => {
      await run("pg_ctl", "stop", "--mode=immediate");
      await rm(directory, { recursive: true, force: true });
    },
  };
}
