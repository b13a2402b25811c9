import assert from "node:assert/strict";
import { test } from "node:test";
import { oneLine, printable, printableJson } from "../../../src/cli/terminal/style.ts";

test("invisible characters are shown by their codes, and emoji and scripts stay readable", () => {
  assert.equal(printable("a\u200d\u200e\u2028\u{e0041}"), "a\\u200d\\u200e\\u2028\\u{e0041}");
  const scotland = "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
  const readable = `👩\u200d💻 ❤\ufe0f 1\ufe0f\u20e3 ${scotland} 東京\u3000駅 می\u200cرود`;
  assert.equal(printable(readable), readable);
});

test("JSON with invisible characters is escaped, and parses to the same value", () => {
  const value = { text: "a\u{e0041}\\\u202e\u009b\r\n\ud800" };
  assert.match(printableJson(value), /^[ -~]+$/);
  assert.deepEqual(JSON.parse(printableJson(value)), value);
});

test("a summary says that it is cut, even when spaces filled the part that it read", () => {
  assert.equal(oneLine(`echo${" ".repeat(500)}; touch x`), "echo…");
});
