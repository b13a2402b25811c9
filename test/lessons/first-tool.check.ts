// The check of the first exercise. The skeleton as it ships fails it, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, TSX } from "../support/cli.ts";

const file = fileURLToPath(JSON.parse(process.env.LESSON_SWAP).mine);
async function answerTo(line) {
  const { out, err } = await launch([...TSX, file], { input: line });
  return /^\w*Error.*(\n(?!\s+at ).+)*/m.exec(err)?.[0] ?? out.replaceAll("> ", "").trim();
}

test('shout {"text": "hello"} answers HELLO', async () => {
  assert.equal(await answerTo('shout {"text": "hello"}'), "HELLO");
});

test("shout answers with the text that it is given", async () => {
  assert.equal(await answerTo('shout {"text": "two words"}'), "TWO WORDS");
});

test("echo still works", async () => {
  assert.equal(await answerTo('echo {"text": "hello"}'), "hello");
});
