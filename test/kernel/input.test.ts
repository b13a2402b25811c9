import assert from "node:assert/strict";
import { test } from "node:test";
import { parseLine } from "../../src/kernel/input.ts";

const call = (name, text = "") => ({ kind: "call", name, arguments: text });

test("a name is split from its arguments, with or without a space", () => {
  assert.deepEqual(parseLine("  get_time "), call("get_time"));
  assert.deepEqual(parseLine('geo.find{"a": "b  c"}'), call("geo.find", '{"a": "b  c"}'));
  assert.deepEqual(parseLine("echo hello"), call("echo", "hello"));
});

test("blank lines, exits and commands are told apart", () => {
  const kinds = ["\uFEFF \r", "QUIT", "/help me", "exit now"].map((line) => parseLine(line).kind);
  assert.deepEqual(kinds, ["blank", "exit", "command", "call"]);
});

test("with a model, only a tool's name alone or a word before a brace is a call", () => {
  const lines = ["echo", "hello", "ehco {", "echo the time", "/etc/hosts is odd", '{"a":1}'];
  const kinds = lines.map((line) => parseLine(line, (name) => name === "echo").kind);
  assert.deepEqual(kinds, ["call", "prompt", "call", "prompt", "prompt", "prompt"]);
});
