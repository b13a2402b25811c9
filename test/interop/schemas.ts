// Real Zod, Valibot and ArkType as inputs, results and final answers, and the types that they give.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHarness, defineTool, scriptedModel } from "../../src/index.ts";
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

test("tsc infers the types of schemas and of wrapped tools, and accepts the listener", async () => {
  const flags =
    "--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --module nodenext --types node";
  const { code, out } = await launch(
    [...flags.split(" "), "test/peers/typed.ts", "test/peers/spans.ts"],
    {
      program: `${ROOT}node_modules/.bin/tsc`,
      cwd: ROOT,
    },
  );
  assert.equal(code, 0, out);
});
