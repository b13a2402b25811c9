import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { screenAfter } from "../../../lessons/course/screen.mjs";
import { wrap } from "../../../src/cli/terminal/style.ts";
import { envFor, jsonLines, launch, MAIN } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";
import { calls } from "../../support/harness.ts";
import { says, serve } from "../../support/server.ts";

const skip =
  !(process.platform === "linux" && existsSync("/usr/bin/script")) && "needs util-linux's script";
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;
const run = (command) => calls(["run_command", { command }]);
const UNTIL_GO = "until [ -e go ]; do sleep .05; done";

/** Starts the REPL on a pseudo-terminal of 60 columns. `type` first waits for a pattern. */
function open(t, folder, args, env = {}) {
  const words = [process.execPath, ...MAIN, ...args].map((word) => `'${word}'`).join(" ");
  const running = launch(["-qec", `stty cols 60; ${words}`, "/dev/null"], {
    program: "script",
    cwd: folder.dir,
    env: envFor(folder, { NO_COLOR: "1", TERM: "xterm", ...env }),
    input: null,
  });
  t.after(() => running.child.kill());
  async function type(pattern, keys) {
    await running.waitFor(pattern);
    running.child.stdin.write(keys);
  }
  return { type, running, screen: async () => screenAfter((await running).out) };
}

test("several lines, pasted or typed, are one prompt even if they start with a call", {
  skip,
}, async (t) => {
  const [folder, server] = [scratch(t), await serve(t, [says("One."), says("Two.")])];
  const { type, screen } = open(t, folder, ["--model", "vllm/x", "--base-url", server.url]);
  const paste = pasted('write_file {"path":"a","content":""}\r\tfails\\\rwhy');
  await type(/> /, paste.slice(0, -3));
  await type(/> /, `${paste.slice(-3)}?\r`);
  await type(/One\..*> /s, "first\\\rsecond\r");
  await type(/Two\./, "exit\r");
  await screen();
  assert.deepEqual(
    server.requests.map(({ body }) => body.messages.at(-1).content),
    ['write_file {"path":"a","content":""}\n\tfails\\\nwhy?', "first\nsecond"],
  );
});

test("the end of a sentence does not answer a question, and the sentence is kept", {
  skip,
}, async (t) => {
  const folder = scratch(t, {
    s: jsonLines([run("touch made"), { text: "End." }, { text: "Later." }]),
  });
  const { type, screen } = open(t, folder, ["--script", "s"]);
  await type(/> /, "go\rdo it toda");
  await type(/do it toda/, "y\r");
  await type(/reason: /, "n\r");
  await type(/Later\./, "exit\r");
  assert.match(await screen(), /End\.\n> do it today\nLater\./);
  assert.equal(existsSync(join(folder.dir, "made")), false);
});

test("a command's output shows masked while it runs, and Esc stops it", { skip }, async (t) => {
  const folder = scratch(t, {
    s: jsonLines([run(`cat part; ${UNTIL_GO}`)]),
    part: "\x1b[2J is hush-hush-1234 and hush-hu",
  });
  const args = ["--script", "s", "--mode", "auto"];
  const { type, screen } = open(t, folder, args, { SHOP_TOKEN: "hush-hush-1234" });
  await type(/> /, "go\r");
  await type(/\\u001b\[2J is \[masked\] and \r/, "\x1b");
  await type(/Stopped \(aborted\).*> /s, "exit\r");
  assert.doesNotMatch(await screen(), /running run_command/);
});

test("an edit shows its diff, a long result its ends, and an answer wraps at words", {
  skip,
}, async (t) => {
  const edit = calls(["edit_file", { path: "a", old: "tea", new: "milk" }]);
  const folder = scratch(t, {
    a: "tea\n",
    s: jsonLines([edit, run("seq 50"), { text: "seventy ".repeat(9) }]),
  });
  const { type, screen } = open(t, folder, ["--script", "s", "--mode", "auto"]);
  await type(/> /, "go\r/output 2\rexit\r");
  const shown = await screen();
  assert.match(shown, /^ {4}-tea\n {4}\+milk$/m);
  assert.match(shown, /3\n +… 44 more lines \(\/output 2 shows all\)\n +48\n +49\n +50\n/);
  assert.match(shown, /^(seventy ){6}seventy\nseventy seventy$/m);
  assert.match(shown, /^24\n25\n26$/m);
});

test("wrapping keeps the margin, counts wide characters, and leaves code and long words whole", () => {
  assert.equal(wrap("  one two three", 10), "  one two \n  three");
  assert.equal(wrap("价格价格 ab", 10), "价格价格 \nab");
  for (const text of ["    one two three", "x".repeat(30)]) assert.equal(wrap(text, 10), text);
});

test("a line that arrives a word at a time and wraps is redrawn from its first row", {
  skip,
}, async (t) => {
  const { type, running } = open(t, scratch(t), []);
  await type(/> /, "start ");
  await type(/start /, `${"a".repeat(70)} middle`);
  await type(/middle/, "\x7f\rexit\r");
  const { out } = await running;
  const oneRowUp = "\x1b[1A";
  assert.ok(out.slice(out.indexOf("middle"), out.lastIndexOf("> start")).includes(oneRowUp));
});

test("Chinese text is broken between its characters, and not before its punctuation", () => {
  assert.equal(wrap("你好世界，再见。", 9), "你好世\n界，再\n见。");
});
