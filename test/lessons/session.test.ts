import assert from "node:assert/strict";
import { test } from "node:test";
import { screenAfter } from "../../lessons/course/screen.mjs";
import { transcribeSession } from "../../lessons/course/session.ts";

test("the screen keeps no colour, and nothing that was erased or overwritten", () => {
  assert.equal(screenAfter("a\n\r\x1b[K\x1b[2m⠋ wait\x1b[0m\r\x1b[Kdone\n"), "a\ndone\n");
  assert.equal(screenAfter("old\x1b[1G\x1b[0J> \x1b[3Ghi\r\nabc\rX"), "> hi\nXbc");
});

test("a control code that the screen does not know is an error", () => {
  assert.throws(() => screenAfter("a\x1b[2A"), /does not know the control code "\\u001b\[2A"/);
});

test("a session shows the question, and reads its answer back from the block", async () => {
  const call = '> run_command {"command": "expr 40 + 2"}';
  const block = await transcribeSession("src/main.ts", "-", [], `${call}\n> y\n`);
  assert.match(block, /^> run_command.*\[y\]es[^\n]* y\n.*42$/s);
  assert.equal(await transcribeSession("src/main.ts", "-", [], block), block);
});

test("a session that ends with lines left to type is an error", async () => {
  await assert.rejects(
    transcribeSession("src/main.ts", "-", [], "> exit\n> get_time\n"),
    /stopped early/,
  );
});
