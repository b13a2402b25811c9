import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, tool } from "../../support/harness.ts";

const objectOf = (properties) => ({ type: "object", properties });
const validate = (value) =>
  JSON.stringify(value).includes("bad") ? { issues: [{ message: "is bad" }] } : { value };
const standard = (json) => ({ "~standard": { validate, jsonSchema: { input: () => json } } });
async function ending(inputSchema, input) {
  const { harness } = setUp({ tools: [tool("t", { inputSchema })] });
  const { status, code } = await harness.call("t", input);
  return code ?? status;
}

const lower = { type: "string", pattern: "^[a-z]$" };
const FORMS = {
  "a format": [{ type: "string", format: "date-time" }, "2026-01-02T03:04"],
  "a pattern": [lower, "A"],
  "a pattern in a list": [{ type: "array", items: lower }, ["A"]],
  "one of two patterns": [{ oneOf: [lower, { type: "string", pattern: "^[0-9]$" }] }, "A"],
  "a pattern for names": [{ type: "object", propertyNames: lower }, { A: 1 }],
  "a pattern for properties": [
    { type: "object", patternProperties: { "^[a-z]$": {} }, additionalProperties: false },
    { A: 1 },
  ],
};

for (const [form, [schema, text]] of Object.entries(FORMS)) {
  test(`${form} refuses in a plain JSON Schema, and not in a library's`, async () => {
    const json = objectOf({ text: schema });
    assert.equal(await ending(json, { text }), "invalid_arguments");
    assert.equal(await ending(standard(json), { text }), "ok");
  });
}

test("the library still refuses a text, and a model is still shown the pattern", async () => {
  const json = objectOf({ text: lower });
  assert.equal(await ending(standard(json), { text: "bad" }), "invalid_arguments");
  const { harness } = setUp({ tools: [tool("t", { inputSchema: standard(json) })] });
  assert.deepEqual(harness.offered()[0].inputSchema, json);
});

test("an argument or a constant may be named like a keyword", async () => {
  const schema = standard(
    objectOf({ format: { type: "boolean" }, not: { const: { pattern: 1 } } }),
  );
  assert.equal(await ending(schema, { format: true, not: { pattern: 1 } }), "ok");
  assert.equal(await ending(schema, { format: "yes" }), "invalid_arguments");
});
