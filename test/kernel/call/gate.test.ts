import assert from "node:assert/strict";
import { test } from "node:test";
import { compileTool, Gate } from "../../../src/kernel/call/gate.ts";
import { argumentText } from "../../../src/kernel/record/messages.ts";
import { Registry } from "../../../src/kernel/registry.ts";

const properties = {
  n: { type: "integer" },
  s: { type: "string" },
  on: { type: "boolean" },
  list: { type: "array", items: { type: "number" } },
  maybe: { anyOf: [{ type: "integer" }, { type: "null" }] },
  unit: { enum: ["celsius", "kelvin"] },
  day: { type: "string", format: "date" },
  deep: { type: "object", properties: { a: { type: "integer" } } },
  any: {},
};

function check(input, inputSchema = { type: "object", properties }) {
  const gate = new Gate(new Registry([{ name: "t", inputSchema }], compileTool));
  return gate.check({ id: "1", name: "t", arguments: argumentText(input) });
}

test("a correct call is left alone, and gets no defaults", () => {
  const input = { s: "a: b", any: 2 ** 53, deep: { unlisted: 1 } };
  assert.deepEqual([check(input).input, check(input).repairs], [input, []]);
  assert.deepEqual(check({}, { properties: { n: { default: 1 } } }).input, {});
});

test("a near miss in an argument's name or an enum's value gets a suggestion", () => {
  assert.deepEqual(check({ lsit: [] }).suggestions, ["list"]);
  assert.match(check({ unit: "celcius" }).message, /Did you mean "celsius"\?/);
});

test("an unlisted argument is an invention unless the schema expressly allows it", () => {
  assert.equal(check('{"__proto__":{"n":1}}').code, "invalid_arguments");
  assert.equal(check({ x: 1 }, { $ref: "#/$defs/a", $defs: { a: { properties } } }).ok, false);
  const open = [
    { additionalProperties: true },
    { patternProperties: { "^x": {} } },
    { allOf: [{ properties: { x: {} } }] },
  ];
  for (const more of open) assert.equal(check({ x: 1 }, { properties, ...more }).ok, true);
});

test("with no part, the gate mends nothing", () => {
  for (const text of ['{"n":1,}', "[]", "null", " "]) {
    assert.equal(check(text).code, "malformed_arguments", text);
  }
  assert.equal(check('{"n":"2"}').code, "invalid_arguments");
});

test("an argument that is not JSON is refused, with the cause", () => {
  const cycle = {};
  cycle.any = cycle;
  for (const [input, cause] of [
    [{ n: Number.NaN }, /n is NaN/],
    [{ n: 1n }, /BigInt/],
    [cycle, /circular/],
  ]) {
    assert.equal(check(input).code, "malformed_arguments");
    assert.match(check(input).message, cause);
  }
});
