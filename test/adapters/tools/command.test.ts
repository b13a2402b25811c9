import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { builtinTools, createHarness } from "../../../src/index.ts";
import { withoutKeys } from "../../../src/platform/environment.ts";
import { scratch } from "../../support/folder.ts";

function open(t, env) {
  const folder = scratch(t);
  const tools = builtinTools({ workspace: folder.dir, env });
  const harness = createHarness({ workspace: folder.dir, tools, settings: { mode: "auto" } });
  return {
    ...folder,
    run: (command, more, signal) => harness.call("run_command", { command, ...more }, { signal }),
  };
}

test("a command has no input, and its errors stay in place", async (t) => {
  const { status, output } = await open(t).run("cat; echo 1; echo 2 >&2; echo 3; exit 4");
  assert.deepEqual([status, output], ["failed", "1\n2\n3\n[Exit code 4.]"]);
});

test("a command does not get a model's key", async (t) => {
  const env = withoutKeys({ PATH: process.env.PATH, OPENAI_API_KEY: "k", MINE: "k", OTHER: "o" }, [
    "MINE",
  ]);
  assert.equal((await open(t, env).run("echo $OPENAI_API_KEY$MINE$OTHER")).output, "o\n");
});

test("an interruption ends the children, even those that ignore SIGTERM", async (t) => {
  const { run, get } = open(t);
  const stop = new AbortController();
  const running = run(
    "trap '' TERM; (while :; do echo >> beats; sleep 0.05; done) & wait",
    {},
    stop.signal,
  );
  while (!get("beats")) await sleep(20);
  stop.abort();
  assert.equal((await running).code, "aborted");
  let [before, tries] = ["", 0];
  for (; before !== get("beats") && tries < 20; tries++) before = await sleep(400, get("beats"));
  assert.ok(tries < 20, "the child is still running");
});

test("a flood keeps its start and its end", async (t) => {
  assert.match(
    (await open(t).run("seq 1 500000")).output,
    /printed 3388895 bytes.*\n1\n2\n.*\n500000\n$/s,
  );
});

test("the timeout is the caller's, up to an hour, and a line may be 100,000 characters", async (t) => {
  const { run } = open(t);
  assert.equal((await run("sleep 60", { timeoutMs: 50 })).code, "timeout");
  assert.equal((await run("true", { timeoutMs: 3_600_001 })).code, "invalid_arguments");
  assert.equal((await run(`#${"x".repeat(100_000)}`)).code, "invalid_arguments");
});

test("a command that is cut short shows its output so far, and timeouts do not rest the shell", async (t) => {
  const { run, get } = open(t);
  for (const _ of [1, 2, 3]) await run("sleep 60", { timeoutMs: 1 });
  const stop = new AbortController();
  const running = run("echo begun; sleep 0.2; touch ready; sleep 60", {}, stop.signal);
  for (let tries = 0; get("ready") === undefined && tries < 500; tries++) await sleep(20);
  stop.abort();
  assert.match((await running).output, /so far:\nbegun/);
});
