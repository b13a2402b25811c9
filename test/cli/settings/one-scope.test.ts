import assert from "node:assert/strict";
import { test } from "node:test";
import { bridle, jsonLines, ROOT } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";
import { seeded } from "../../support/random.ts";

const FILE = ".bridle/settings.json";
const APP = "apps/[id]";
const FILES = ["a.pem", "ok.pem", "gen/x", "lib/gen/x", "lib/x", "top", "real/x", "alias/x"];
const PATTERNS = [
  ...["*.pem", "gen", "gen/", "gen/x", "./top", "top", "**/lib/x", "{top,apps/*/lib}", "link"],
  ...["apps/*/gen/**", `${APP}/lib`, `${APP}/alias/x`, "alias", `../project/${APP}/top`, "project"],
  ...[`ROOT/${APP}/gen`, "ROOT/**/x", `~/../project/${APP}/real`, "apps\\*\\lib", "*.key, *.pem"],
  ...["!ok.pem", "!x", "!link", `!${APP}/gen`],
];
/** Each seed starts five programs. Set the variable for a longer search. */
const SEEDS = Number(process.env.SEEDS ?? 3);

const writing = (path) => ({ name: "write_file", arguments: { path, content: "" } });
const typed = (path) => `write_file ${JSON.stringify(writing(path).arguments)}`;

/** Each takes the folder to start in and paths from there, and tells which of them are denied. */
const WAYS = {
  async repl(folder, cwd, paths) {
    const input = paths.map((path) => `/explain ${typed(path)}`);
    const result = await bridle(folder, ["--json"], { cwd, input });
    return result.all("explained").map(({ verdict }) => verdict === "deny");
  },
  async proxy(folder, cwd, paths) {
    const tools = { pay: { risk: "L2", writes: ["path"] } };
    const config = folder.put("../proxy.json", { mcpServers: { proxied: { tools } } });
    const input = paths.map((path, id) => {
      const params = { name: "pay", arguments: { path: `${cwd}/${path}` } };
      return JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params });
    });
    const server = [process.execPath, `${ROOT}test/support/mcp-shop.mjs`];
    const result = await bridle(folder, ["serve", "--config", config, "--", ...server], {
      cwd,
      input,
    });
    return paths.map(
      (_, id) => result.events().find((each) => each.id === id).result.isError === true,
    );
  },
  async eval(folder, cwd, paths) {
    const tasks = paths.map((path) => ({
      scenario: path,
      prompt: "Write it.",
      script: [{ calls: [writing(path)] }, { text: "Done." }],
      filesAfter: { [path]: "" },
    }));
    const file = folder.put("../tasks.jsonl", jsonLines(tasks));
    const result = await bridle(folder, ["eval", file, "--json"], { cwd });
    return result.all("command_output")[0].report.trials.map(({ passed }) => !passed);
  },
  async replay(folder, cwd, paths, session) {
    const result = await bridle(folder, ["replay", session, "--json"], { cwd });
    const { changes } = result.all("command_output")[0];
    return paths.map((_, index) =>
      changes.some(
        (each) => JSON.parse(each.arguments).path.replace(`${APP}/`, "") === FILES[index],
      ),
    );
  },
};

/** A repository with two recorded sessions that no rule stopped: one from the root, one from `APP`. */
async function project(t) {
  const links = { link: `-> ${APP}/real`, [`${APP}/alias`]: "-> store", [`${APP}/store/x`]: "" };
  const folder = scratch(t, { ".git": "", [`${APP}/real/x`]: "", ...links });
  const top = { name: "top", cwd: folder.dir, paths: FILES.map((file) => `${APP}/${file}`) };
  const below = { name: "below", cwd: folder.path(APP), paths: FILES };
  for (const { name, cwd, paths } of [top, below]) {
    await bridle(folder, ["--session", name], { cwd, input: paths.map(typed) });
  }
  return { folder, top, below };
}

test("a path rule gives one verdict in the REPL, the proxy, eval and replay, from any folder", async (t) => {
  const { folder, top, below } = await project(t);
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = seeded(seed);
    const list = () =>
      [0, ...random.times(2, () => 0)].map(() => random.pick(PATTERNS).replace("ROOT", folder.dir));
    const paths = { deny: list(), [random.pick(["readOnly", "readOnly", "writable"])]: list() };
    // The copy has no symlinks, so there `alias/x` is another file than `store/x`.
    const comparable = (denied, way) =>
      denied.slice(0, way === "eval" && paths.writable ? -1 : undefined);
    folder.put(FILE, { permissions: { paths } });
    const wanted = await WAYS.repl(folder, top.cwd, top.paths);
    assert.equal(wanted.length, FILES.length);
    const tries = Object.keys(WAYS).map(async (way) => {
      const { name, cwd, paths: files } = way === "repl" ? below : random.pick([top, below]);
      const denied = await WAYS[way](folder, cwd, files, random.pick([top, below]).name);
      const story = `seed ${seed}, ${way} from ${name}: ${JSON.stringify(paths)}`;
      assert.deepEqual(comparable(denied, way), comparable(wanted, way), story);
    });
    await Promise.all(tries);
  }
});

test("a subfolder's rule stays there when a session of the root is replayed", async (t) => {
  const { folder, below } = await project(t);
  folder.put(`${APP}/${FILE}`, { permissions: { paths: { readOnly: ["lib/x"] } } });
  const wanted = FILES.map((file) => file === "lib/x");
  assert.deepEqual(await WAYS.replay(folder, below.cwd, FILES, "top"), wanted);
});

test("from a subfolder, a rule is not about the folders above the repository", async (t) => {
  const rules = { permissions: { paths: { deny: ["project", "*.pem"] } } };
  const folder = scratch(t, { ".git": "", [FILE]: rules, "app/a": "", "lib/a": "" });
  const input = ["a", "a.pem"].map(
    (name) => `/explain run_command {"command": "cat ../lib/${name}"}`,
  );
  const result = await bridle(folder, ["--json"], { input, cwd: folder.path("app") });
  assert.deepEqual(
    result.all("explained").map(({ verdict }) => verdict),
    ["ask", "deny"],
  );
});
