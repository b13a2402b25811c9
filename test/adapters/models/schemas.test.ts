import assert from "node:assert/strict";
import { test } from "node:test";
import { objectSchema } from "../../../src/adapters/models/schemas.ts";

const sent = (a) => objectSchema({ properties: { a } }, String).properties.a;

test("a schema is made plain at any depth, and the original is not changed", () => {
  const rows = [
    [{ enum: ["S"] }, { enum: ["S"], type: "string" }],
    [{ enum: [1, null] }, { enum: [1, null], type: ["number", "null"] }],
    [{ const: true }, { const: true, type: "boolean" }],
    [{ type: ["array", "null"] }, { type: ["array", "null"], items: {} }],
    [
      { type: "array", items: [{ type: "string" }], additionalItems: false },
      { type: "array", prefixItems: [{ type: "string" }], items: false },
    ],
  ];
  const nested = (schema) => ({ anyOf: [{ $defs: { items: { additionalProperties: schema } } }] });
  for (const [written, plain] of rows) {
    const before = structuredClone(written);
    assert.deepEqual([sent(written), sent(nested(written))], [plain, nested(plain)]);
    assert.deepEqual(written, before);
  }
});

test("data and property names that look like keywords are left alone", () => {
  const schema = { default: { type: "array" }, properties: { enum: {}, const: {}, items: {} } };
  assert.deepEqual(sent(schema), schema);
});

test("the branches of a root are joined without losing a choice or a requirement", () => {
  const kind = (name) => ({ const: name, type: "string" });
  const branch = (name) => ({ properties: { kind: kind(name), id: {} }, required: ["kind"] });
  const $defs = { drop: branch("drop") };
  const either = objectSchema({ oneOf: [branch("add"), { $ref: "#/$defs/drop" }], $defs }, String);
  assert.deepEqual(either.properties, { kind: { anyOf: [kind("add"), kind("drop")] }, id: {} });
  const both = objectSchema({ allOf: [branch("add")], required: ["id"] }, String);
  assert.deepEqual(both.required, ["id", "kind"]);
  const nested = {
    $ref: "#/$defs/a",
    $defs: { a: { anyOf: [{ allOf: [branch("add")] }, { $ref: "#/$defs/a" }] } },
  };
  assert.deepEqual(objectSchema(nested, String).properties, branch("add").properties);
  const parts = [{ properties: { a: { minimum: 1 } } }, { properties: { a: { maximum: 2 } } }];
  const { properties } = objectSchema({ allOf: parts, if: branch("add") }, String);
  assert.deepEqual(properties, { a: { allOf: [{ minimum: 1 }, { maximum: 2 }] } });
});
