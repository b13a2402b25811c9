import assert from "node:assert/strict";
import { test } from "node:test";
import { compileSchema } from "../../src/schema/compile.ts";

const messages = (schema, value) => compileSchema(schema)(value).map(({ message }) => message);

test("a missing property is reported by name, with its path and keyword", () => {
  assert.deepEqual(compileSchema({ required: ["a", "b"] })({ a: null }), [
    { path: ["b"], keyword: "required", message: '"b" is required.' },
  ]);
});

test("a name that every object inherits does not count as given", () => {
  assert.deepEqual(messages({ required: ["toString"] }, {}), ['"toString" is required.']);
  assert.deepEqual(messages({ properties: { constructor: { type: "string" } } }, {}), []);
});

test("a property is checked against its own schema, however deep", () => {
  const schema = {
    properties: { lines: { items: { properties: { price: { type: "number" } } } } },
  };
  assert.deepEqual(messages(schema, { lines: [{ price: 1 }, {}, { price: "x" }] }), [
    '"lines[2].price" must be a number, but it is the string "x".',
  ]);
});

test("the keywords for objects have no opinion of other values", () => {
  for (const value of ["text", [1], null, 5]) {
    assert.deepEqual(
      messages({ required: ["length"], properties: { 0: false } }, value),
      [],
      JSON.stringify(value),
    );
  }
});

test("a keyword with a senseless argument throws when it is compiled", () => {
  assert.throws(() => compileSchema({ required: "a" }), /"required" must be a list/);
  assert.throws(() => compileSchema({ properties: [] }), /"properties" must be an object/);
  assert.throws(() => compileSchema({ properties: { a: { type: "text" } } }), /"type" is "text"/);
});

test("an enum compares by JSON value and lists its choices", () => {
  assert.deepEqual(messages({ enum: [{ a: 1, b: 2 }] }, { b: 2, a: 1 }), []);
  assert.deepEqual(messages({ enum: [1, "a"] }, "1"), [
    'The value must be one of 1, "a", but it is the string "1".',
  ]);
});

test("a falsy value is a value: it counts as given, and it is checked", () => {
  for (const a of [0, "", false, null]) {
    const input = JSON.stringify({ a });
    assert.deepEqual(messages({ required: ["a"] }, { a }), [], input);
    assert.equal(messages({ properties: { a: { type: "array" } } }, { a }).length, 1, input);
  }
});

test("every missing property is reported, not only the first", () => {
  assert.deepEqual(messages({ required: ["a", "b"] }, {}), [
    '"a" is required.',
    '"b" is required.',
  ]);
});
