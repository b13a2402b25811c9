import assert from "node:assert/strict";
import { test } from "node:test";
import { Emitter } from "../../src/kernel/emitter.ts";

test("listeners hear their own type, in spite of others that throw, until they unsubscribe", () => {
  const emitter = new Emitter();
  const heard = [];
  emitter.on("a", () => JSON.parse("{"));
  emitter.on("a", () => Promise.reject(new Error("later")));
  const stop = emitter.on("a", ({ type }) => heard.push(`one ${type}`));
  emitter.on("*", ({ type }) => heard.push(`all ${type}`));
  emitter.emit({ type: "a" });
  emitter.emit({ type: "b" });
  stop();
  emitter.emit({ type: "a" });
  assert.deepEqual(heard, ["one a", "all a", "all b", "all a"]);
});
