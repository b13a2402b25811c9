import assert from "node:assert/strict";
import { test } from "node:test";
import { Registry } from "../../src/kernel/registry.ts";

test("a second tool of one name, or a name that cannot be typed, throws", () => {
  assert.throws(
    () => new Registry([{ name: "a.b" }, { name: "a.b" }]),
    /Two tools are named "a.b"/,
  );
  assert.throws(() => new Registry([{ name: "a b" }]), /without spaces/);
});

test("a disabled tool can be found but is not listed", () => {
  const registry = new Registry([{ name: "a" }, { name: "b" }]);
  registry.disable("a");
  assert.deepEqual([registry.get("a"), registry.list()], [{ name: "a" }, [{ name: "b" }]]);
  registry.enable("a");
  assert.equal(registry.list().length, 2);
  assert.equal(registry.get("constructor"), undefined);
});
