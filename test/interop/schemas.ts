// Real Zod, Valibot and ArkType as inputs, results and final answers, and the types that they give.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createHarness, defineTool, scriptedModel } from "../../src/index.ts";
import { assertCompiles } from "../governance/standard-schema/as-user.ts";
import { toStandardJsonSchema, type, v, z } from "../peers/libraries.mjs";
import { launch, ROOT } from "../support/cli.ts";

// Each input has a bound, a transform and a default. Each output strips what it does not list.
const LIBRARIES = {
  Zod: {
    input: z.object({
      n: z.number().min(1),
      tag: z.string().transform((s) => s.length),
      how: z.string().default("card"),
    }),
    output: z.object({ n: z.number() }),
  },
  Valibot: {
    input: toStandardJsonSchema(
      v.object({
        n: v.pipe(v.number(), v.minValue(1)),
        tag: v.pipe(
          v.string(),
          v.transform((s) => s.length),
        ),
        how: v.optional(v.string(), "card"),
      }),
    ),
    output: toStandardJsonSchema(v.object({ n: v.number() })),
  },
  ArkType: {
    input: type({
      n: "number >= 1",
      tag: type("string").pipe((s) => s.length),
      how: "string = 'card'",
    }),
    output: type({ n: "number", "+": "delete" }),
  },
};

for (const [library, { input, output }] of Object.entries(LIBRARIES)) {
  const harnessOf = (run, risk = "L1") =>
    createHarness({
      tools: [
        defineTool({
          name: "t",
          description: "",
          risk,
          inputSchema: input,
          outputSchema: output,
          run,
        }),
      ],
    });

  test(`${library}: the model gets JSON Schema, and an approved call gets the validated value`, async () => {
    const got = [];
    const harness = harnessOf((value) => ({ n: got.push(value) }), "L3");
    const { properties, required } = harness.offered()[0].inputSchema;
    assert.deepEqual(
      [properties.n.minimum, properties.tag.type, required],
      [1, "string", ["n", "tag"]],
    );
    assert.equal((await harness.call("t", { n: 0, tag: "abc" })).code, "invalid_arguments");
    const { callId } = await harness.call("t", { n: "2", tag: "abc" });
    assert.equal((await harness.session().approve(callId)).status, "ok");
    assert.deepEqual(got, [{ n: 2, tag: 3, how: "card" }]);
  });

  test(`${library}: a result is checked and stripped`, async () => {
    const call = (result) => harnessOf(() => result).call("t", { n: 1, tag: "" });
    assert.equal((await call({ n: 1, internal: true })).output, '{"n":1}');
    const wrong = await call({ n: "one" });
    assert.equal(wrong.code, "bad_output");
    assert.match(wrong.output, /"n": .*number/);
  });

  test(`${library}: a final answer that does not fit goes back to the model`, async () => {
    const model = scriptedModel([{ text: '{"n":"one"}' }, { text: '{"n":1}' }]);
    const { reason, text } = await createHarness({ model, outputSchema: output }).run("Count.");
    assert.deepEqual([reason, text], ["done", '{"n":1}']);
  });
}

const valibot = (schema) => toStandardJsonSchema(v.object({ text: schema }));
const zod = (schema) => z.object({ text: schema });
// A schema, a value that its own check accepts, and one that it refuses.
const TEXTS = {
  "Zod, a pattern's flag": [zod(z.string().regex(/^ab$/i)), "AB", "ac"],
  "Zod, a URL outside ASCII": [zod(z.url()), "https://例え.jp/ページ", "nowhere"],
  "Zod, a local time": [zod(z.iso.datetime({ local: true })), "2026-01-02T03:04:05", "2026"],
  "Zod, one of two patterns": [
    zod(z.xor([z.string().regex(/^a/), z.string().regex(/^b/)])),
    "a",
    "c",
  ],
  "Zod, a record's keys": [zod(z.record(z.string().regex(/^a$/i), z.number())), { A: 1 }, { b: 1 }],
  "Valibot, a time with no seconds": [
    valibot(v.pipe(v.string(), v.isoDateTime())),
    "2026-01-02T03:04",
    "2026",
  ],
  "Valibot, a URL outside ASCII": [
    valibot(v.pipe(v.string(), v.url())),
    "https://例え.jp/ページ",
    "nowhere",
  ],
  "ArkType, a pattern's flag": [type({ text: /^ab$/i }), "AB", "ac"],
  "ArkType, a record's keys": [
    type({ text: type.Record(type(/^a$/i), "number").onUndeclaredKey("reject") }),
    { A: 1 },
    { b: 1 },
  ],
};

for (const [name, [inputSchema, good, bad]] of Object.entries(TEXTS)) {
  test(`${name}: the schema's own check decides`, async () => {
    const tools = [{ name: "t", description: "", risk: "L1", inputSchema, run: () => "" }];
    const harness = createHarness({ tools });
    const accepted = await harness.call("t", { text: good });
    assert.equal(accepted.status, "ok", accepted.output);
    assert.equal((await harness.call("t", { text: bad })).code, "invalid_arguments");
  });
}

test("tsc infers the types of all three, under the options of tsc --init", (t) => {
  const source = readFileSync(`${ROOT}test/peers/typed.ts`, "utf8");
  return assertCompiles(t, source, `${ROOT}test/peers/node_modules`);
});

test("tsc accepts the listener", async () => {
  const flags =
    "--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --module nodenext --types node";
  const { code, out } = await launch([...flags.split(" "), "test/peers/spans.ts"], {
    program: `${ROOT}node_modules/.bin/tsc`,
    cwd: ROOT,
  });
  assert.equal(code, 0, out);
});
