import assert from "node:assert/strict";
import { test } from "node:test";
import { LENIENT } from "../../../src/governance/repair/index.ts";
import { compileTool, Gate, LONGEST_ARGUMENTS } from "../../../src/kernel/call/gate.ts";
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
  const gate = new Gate(new Registry([{ name: "t", inputSchema }], compileTool), LENIENT);
  return gate.check({ id: "1", name: "t", arguments: argumentText(input) });
}

const MENDED = [
  ['```json\n{"s":"```"}\n```', { s: "```" }, "code fence"],
  ['"{\\"n\\":1}"', { n: 1 }, "double encoding"],
  ['{"list":[1,],"s":",]",}', { list: [1], s: ",]" }, "trailing comma"],
  [
    `{'on': True, 's': 'it\\'s "None"', 'list': (1, 2)}`,
    { on: true, s: `it's "None"`, list: [1, 2] },
    "Python",
  ],
  [" ", {}, "empty text"],
  ['{"n":1}{"n":1}', { n: 1 }, "twice"],
  ['{"n":"2","s":"2","on":"false"}', { n: 2, s: "2", on: false }, "integer sent as a string"],
  ['{"list":"[\\"1.5\\"]","maybe":"3"}', { list: [1.5], maybe: 3 }, "array sent as a string"],
  ['{"n":null,"maybe":null}', { maybe: null }, 'null for the optional "n"'],
];
for (const [text, input, repair] of MENDED) {
  test(`it mends and reports: ${repair}`, () => {
    const result = check(text);
    assert.deepEqual(result.input, input);
    assert.ok(
      result.repairs.some((each) => each.includes(repair)),
      String(result.repairs),
    );
  });
}

test("what has more than one reading is refused", () => {
  const malformed = [
    '{"s":"cut',
    '{"n":1',
    '{"n":1}{"n":2}',
    '{"n":1,"n":2}',
    '{"n":9007199254740993}',
  ];
  for (const text of [
    ...malformed,
    '{"any":1e999}',
    "[1]",
    "null",
    '{"s":"\\d"}',
    { n: Number.NaN },
  ]) {
    assert.equal(check(text).code, "malformed_arguments", text);
  }
  for (const n of ["", "1.5", "007", "0x10", "(5)", "1,000", "9007199254740993"]) {
    assert.equal(check({ n }).code, "invalid_arguments", n);
  }
  assert.equal(check({ n: null }, { properties, required: ["n"] }).code, "invalid_arguments");
  assert.equal(check({ day: "tomorrow" }).code, "invalid_arguments");
});

test("bad JSON gets its position and an example", () => {
  const { message } = check('{"n": oops}', { properties, required: ["n", "unit"] });
  assert.match(message, /at character 7.*For example: \{"n":1,"unit":"celsius"\}/);
});

test("arguments may nest 100 deep and be ten million characters long, and no more", () => {
  const nested = (depth) => `{"any":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
  assert.equal(check(nested(100)).ok, true);
  assert.match(check(nested(101)).message, /more than 100 levels/);
  assert.equal(check({ s: "x".repeat(LONGEST_ARGUMENTS - 8) }).ok, true);
  assert.match(check({ s: "x".repeat(LONGEST_ARGUMENTS) }).message, /over 10000000 characters/);
});

test("an escape that only Python has is taken only in Python's quotes", () => {
  assert.equal(check('{"s":"C:\\x64"}').code, "malformed_arguments");
  assert.deepEqual(check("{'s':'\\x41'}").input, { s: "A" });
});

test("a large number passes only if it comes out as it was written", () => {
  for (const number of [
    "9007199254740993e0",
    "9007199254740993.0",
    "1152921504606846976",
    "12345678901234567000",
  ]) {
    assert.equal(check(`{"any":${number}}`).ok, false, number);
  }
  for (const number of ["6.02214076e23", "-1E+30", "100000000000000000000"])
    assert.equal(check(`{"any":${number}}`).ok, true, number);
});

test("a choice sent as a string is mended", () => {
  assert.deepEqual(check({ n: "2" }, { properties: { n: { enum: [1, 2] } } }).input, { n: 2 });
});
