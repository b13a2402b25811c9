import assert from "node:assert/strict";
import { test } from "node:test";
import { SseParser } from "../../../src/adapters/models/sse.ts";

function dataIn(...chunks) {
  const parser = new SseParser();
  return chunks.flatMap((chunk) => parser.push(chunk)).map(({ data }) => data);
}

test("a blank line ends an event, whose data lines are joined", () => {
  assert.deepEqual(new SseParser().push("event: a\ndata: 1\ndata: 2\n\ndata: 3\n\n"), [
    { event: "a", data: "1\n2" },
    { event: "message", data: "3" },
  ]);
});

test("an event waits for the chunk that completes it", () => {
  assert.deepEqual(dataIn("da", "ta: he", "llo\n", "\ndata: never finished\n"), ["hello"]);
});

test("a line ends at CRLF, LF or CR, even when a chunk ends between CR and LF", () => {
  assert.deepEqual(dataIn("data: 1\r", "", "\ndata: 2\r\rdata: 3\n\r\n"), ["1\n2", "3"]);
});

test("one space after the colon is dropped, and comments and unknown fields are ignored", () => {
  assert.deepEqual(dataIn(": ping\n\nid: 1\ndata:a:b\ndata:  c\ndata\n\n"), ["a:b\n c\n"]);
});

test("an error field is an event of its own", () => {
  assert.deepEqual(new SseParser().push("error: {}\n"), [{ event: "error", data: "{}" }]);
});
