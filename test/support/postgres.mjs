// A real PostgreSQL from conda-forge, on loopback, with its data in a throwaway folder.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { freePort } from "./port.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NOBODY = 65534;
const pg = createRequire(`${ROOT}test/peers/`)("pg");

export async function startPostgres() {
  let bin = installIn(ROOT);
  const folder = mkdtempSync(join(tmpdir(), "bridle-postgres-"));
  const as = { cwd: folder, env: { PATH: process.env.PATH } };
  // PostgreSQL refuses to run as root. Another user may be unable to reach the checkout.
  if (process.getuid() === 0) {
    Object.assign(as, { uid: NOBODY, gid: NOBODY });
    chownSync(folder, NOBODY, NOBODY);
    if (spawnSync(join(bin, "postgres"), ["--version"], as).status !== 0) bin = installIn(folder);
  }
  const setUp = "-D data -U bridle -A trust -E UTF8 --no-locale --no-sync".split(" ");
  execFileSync(join(bin, "initdb"), setUp, { ...as, encoding: "utf8" });

  const port = await freePort();
  const urlOf = (name, user = "bridle") => `postgres://${user}@127.0.0.1:${port}/${name}`;
  const pools = [];
  function connect(connectionString, options) {
    const pool = new pg.Pool({ connectionString, ...options }).on("error", () => {});
    pools.push(pool);
    return pool;
  }
  const admin = connect(urlOf("postgres"));
  let [server, exited, databases] = [undefined, undefined, 0];

  async function start() {
    const flags = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    server = spawn(join(bin, "postgres"), flags, { ...as, stdio: ["ignore", "ignore", "pipe"] });
    exited = once(server, "exit");
    let log = "";
    server.stderr.on("data", (text) => {
      log = (log + text).slice(-2000);
    });
    while (!(await admin.query("SELECT 1").catch(() => false))) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL did not start:\n${log}`);
      await sleep(100);
    }
  }
  /** With no checkpoint, so the next start recovers from the write-ahead log. */
  async function crash() {
    server.kill("SIGQUIT");
    await exited;
  }
  process.on("exit", () => server.kill("SIGQUIT"));
  await start();
  return {
    start,
    crash,
    connect,
    /** Returns the URL of a new, empty database. */
    async database() {
      const name = `db${++databases}`;
      await admin.query(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    async stop() {
      await Promise.all(pools.map((pool) => pool.end()));
      await crash();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Returns the folder of its programs. They hold their own path, so they cannot be moved. */
function installIn(cwd) {
  const command = [`${ROOT}test/interop/conda.sh`, "postgres", "postgresql=17"];
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync("bash", command, { cwd, stdio, encoding: "utf8" }).trim();
}
