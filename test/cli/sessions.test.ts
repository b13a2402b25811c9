import assert from "node:assert/strict";
import { test } from "node:test";
import { bridle, jsonLines } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { calls } from "../support/harness.ts";

const TOOLS =
  'export default [{ name: "send", description: "", inputSchema: {}, run: () => "sent" }];';
const write = (path) => `write_file {"path":"${path}","content":"new"}`;

test("a later process finds the waiting call, and does not lose it for lack of a flag", async (t) => {
  const folder = scratch(t, { "t.mjs": TOOLS, s: jsonLines([calls(["send"]), { text: "Sent." }]) });
  const flags = ["--tools", "t.mjs", "--script", "s"];
  const first = await bridle(folder, ["-p", "go", ...flags]);
  assert.equal(first.code, 3);
  assert.match(first.err, /bridle approve --tools t.mjs --script s --session/);
  await bridle(folder, [], { input: "get_time" });
  assert.match((await bridle(folder, ["sessions"])).out, /idle.*\n.*waiting/);
  assert.match((await bridle(folder, ["approve"])).err, /still waits/);
  const { code, out } = await bridle(folder, ["approve", ...flags]);
  assert.deepEqual([code, out], [0, "Sent.\n"]);
});

test("of several waiting calls, none is guessed", async (t) => {
  const input = [
    'send {"n":1}',
    'send {"n":2}',
    "/approve",
    "/reject 9 too risky",
    "/approve 2",
    "/reject not that",
  ];
  const { all } = await bridle(scratch(t, { "t.mjs": TOOLS }), ["--json", "--tools", "t.mjs"], {
    input,
  });
  assert.deepEqual(
    all("call_finished").map(({ callId, status }) => callId.at(-1) + status),
    ["2ok", "1refused"],
  );
});

test("log filters and verifies, replay lists what would change, and undo obeys today's rules", async (t) => {
  const folder = scratch(t, { strict: { permissions: { denyTools: ["write_file"] } } });
  await bridle(folder, ["--session", "s"], { input: ["get_time", write("a"), write(".env")] });
  const { out } = await bridle(folder, ["log", "--risk", "L2", "--status", "ok"]);
  assert.deepEqual([...new Set(out.match(/#\d/g))], ["#2"]);
  assert.match(out, /intact/);

  assert.equal((await bridle(folder, ["replay", "s"])).code, 0);
  const replayed = await bridle(folder, ["replay", "--role", "reviewer"]);
  assert.equal(replayed.code, 1);
  assert.match(replayed.out, /^2\. write_file.*allow → deny \(role\).*1 of 3/s);

  assert.deepEqual(
    [(await bridle(folder, ["undo", "--config", "strict"])).code, folder.get("a")],
    [1, "new"],
  );
  assert.deepEqual([(await bridle(folder, ["undo"])).code, folder.get("a")], [0, undefined]);

  const journal = "../home/.bridle/sessions/s.jsonl";
  folder.put(journal, folder.get(journal).replace("get_time", "get_dime"));
  assert.equal((await bridle(folder, ["log", "s"])).code, 1);
});

test("a session does not open in another workspace", async (t) => {
  const folder = scratch(t, { "other/x": "" });
  await bridle(folder, ["--session", "s"], { input: "get_time" });
  const elsewhere = { ...folder, dir: folder.path("other") };
  assert.match((await bridle(elsewhere, ["--session", "s"])).err, /belongs to/);
  assert.match((await bridle(elsewhere, ["--continue"])).err, /no session to continue/);
});

test("with calls waiting in two sessions, a decision must say which", async (t) => {
  const folder = scratch(t, { "t.mjs": TOOLS });
  const run = (...args) =>
    bridle(folder, [...args, "--json", "--tools", "t.mjs"], { input: "send" });
  const [{ callId }] = (await run("--session", "old")).all("approval_requested");
  await run("--session", "new");
  assert.match((await run("approve")).err, /several sessions/);
  assert.equal((await run("reject", callId, "no")).all("call_finished")[0].session, "old");
});

test("with no rule changed, replay finds no change, under a role or after an undo", async (t) => {
  const folder = scratch(t);
  await bridle(folder, ["--role", "developer"], {
    input: [write("a"), "/undo", 'run_command {"command":"true"}'],
  });
  assert.match((await bridle(folder, ["replay"])).out, /^0 of 3/);
});

test("a session keeps a stricter mode until a flag gives another", async (t) => {
  const folder = scratch(t);
  const write = (path, ...flags) =>
    bridle(folder, ["--session", "s", ...flags], {
      input: `write_file {"path":"${path}","content":""}`,
    });
  await write("a", "--mode", "plan");
  const kept = await write("b");
  assert.match(kept.err + kept.out, /keeps its mode "plan".*does not run L2/s);
  assert.match((await write("c", "--mode", "default")).out, /Created c/);
});

test("in the REPL, /log takes a --session of its own", async (t) => {
  const folder = scratch(t);
  await bridle(folder, ["--session", "one"], { input: 'echo {"text":"first"}' });
  const input = ["get_time", "/log --session one"];
  assert.match((await bridle(folder, ["--session", "two"], { input })).out, /proposes echo/);
});

test("a role in the settings does not widen a session that began in a narrower one", async (t) => {
  const folder = scratch(t, { "../home/.bridle/settings.json": { role: "developer" } });
  const write = 'write_file {"path":"a","content":""}';
  const input = [write, "/clear", write];
  const run = (...flags) => bridle(folder, ["--session", "s", ...flags], { input });
  await run("--role", "reviewer");
  assert.match((await run()).err, /has "reviewer". --role developer changes that/);
  assert.equal(folder.get("a"), undefined);
  await run("--role", "developer");
  assert.equal(folder.get("a"), "");
});
