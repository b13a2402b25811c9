import assert from "node:assert/strict";
import { test } from "node:test";
import { compileSchema } from "../../src/schema/compile.ts";

const CASES = {
  "bounds are inclusive or not, as named": [{ minimum: 1, exclusiveMaximum: 3 }, [1, 2.9], [0, 3]],
  "length counts characters, not units": [{ maxLength: 2 }, ["🍋🍋"], ["abc"]],
  "prices are multiples of a cent": [{ multipleOf: 0.01 }, [19.99, 0.07, 1234567.89], [0.015]],
  "unique items ignore the order of keys": [
    { uniqueItems: true },
    [[1, "1"]],
    [
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
  "oneOf wants exactly one": [{ oneOf: [{ minimum: 2 }, { maximum: 4 }] }, [1, 5], [3]],
  "if chooses a branch": [
    { if: { minimum: 0 }, then: { maximum: 9 }, else: { const: -1 } },
    [5, -1],
    [10, -2],
  ],
  "contains counts": [{ contains: { const: 1 }, minContains: 2 }, [[1, 0, 1]], [[1, 0]]],
  "one property can require another": [{ dependentRequired: { a: ["b"] } }, [{ b: 1 }], [{ a: 1 }]],
  "a schema can refer to itself": [{ type: "array", items: { $ref: "#" } }, [[[], [[]]]], [[[1]]]],
  "unevaluated sees through allOf": [
    { allOf: [{ properties: { a: true } }], unevaluatedProperties: false },
    [{ a: 1 }],
    [{ a: 1, b: 1 }],
  ],
  "draft-07 has tuples in items": [
    {
      $schema: "http://json-schema.org/draft-07/schema#",
      items: [{ type: "string" }],
      additionalItems: false,
    },
    [["a"]],
    [["a", 1], [1]],
  ],
  "a dynamic reference takes the outermost anchor": [
    {
      $ref: "list",
      $defs: {
        mine: { $dynamicAnchor: "item", type: "string" },
        list: {
          $id: "list",
          items: { $dynamicRef: "#item" },
          $defs: { any: { $dynamicAnchor: "item" } },
        },
      },
    },
    [["a"]],
    [[1]],
  ],
};

for (const [name, [schema, fits, misfits]] of Object.entries(CASES)) {
  test(name, () => {
    const validate = compileSchema(schema);
    for (const value of fits) assert.deepEqual(validate(value), []);
    for (const value of misfits) assert.notDeepEqual(validate(value), []);
  });
}

test("a remote document comes from the caller's map or not at all", () => {
  const schema = { $ref: "https://example.com/price" };
  assert.throws(() => compileSchema(schema), /never fetched/);
  const documents = { "https://example.com/price": { minimum: 0 } };
  assert.equal(compileSchema(schema, { documents })(-1)[0].keyword, "minimum");
});

test("a format is a remark unless it is asserted", () => {
  assert.deepEqual(compileSchema({ format: "date" })("2030-02-30"), []);
  assert.equal(compileSchema({ format: "date" }, { assertFormats: true })("2030-02-30").length, 1);
});

test("of several alternatives, the one of the right type is explained", () => {
  const validate = compileSchema({ anyOf: [{ type: "null" }, { type: "integer", minimum: 1 }] });
  assert.equal(validate(0)[0].message, "The value must be at least 1, not 0.");
  assert.match(validate("x")[0].message, /must be null or an integer/);
});

test("a schema that refers to itself forever is an issue, not a crash", () => {
  assert.match(compileSchema({ $ref: "#" })(1)[0].message, /forever/);
});

test("a pattern or a reference that cannot be read is named", () => {
  assert.throws(() => compileSchema({ pattern: "[a" }), /"\[a" is not a regular expression/);
  assert.throws(() => compileSchema({ $ref: "#/%" }), /"#\/%" is not a URI/);
});
