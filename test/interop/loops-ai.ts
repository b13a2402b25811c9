// What only `ai` has: toolApproval, toModelOutput and provider-defined tools. The models are scripted.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createHarness } from "../../src/index.ts";
import { governAiTools, governToolApproval } from "../../src/wrap.ts";
import { ai6, ai7, aiLoop, aiModel, z } from "../peers/loops.mjs";
import { SECRET, shop } from "../peers/shop.mjs";

const call = (name) => [[["a", name, { n: 5 }]]];
const FORMS = {
  map: (status) => ({ refund: status, order: status }),
  function: (status) => status,
};

for (const method of ["generateText", "streamText"]) {
  for (const [form, ownOf] of Object.entries(FORMS)) {
    const shopWith = (status) =>
      shop(aiLoop(ai7, method, (tools) => governToolApproval(tools, ownOf(status))));

    describe(`ai 7, ${method}, toolApproval as a ${form}`, () => {
      test("one yes runs the call once, whoever wants the approval", async () => {
        const cases = [
          ["refund", "user-approval"],
          ["refund", "approved"],
          ["refund", undefined],
          ["order", "user-approval"],
        ];
        for (const [name, status] of cases) {
          const { run, ran, endings, harness } = shopWith(() => status);
          const { asked, saved } = await run(call(name));
          assert.deepEqual([asked, ran.length, (await harness.pending()).length], [1, 0, 1]);
          for (const _ of [1, 2]) await run([], { saved, approved: true });
          assert.deepEqual([ran.length, endings()], [1, ["ok"]]);
        }
      });

      test("its denial is on the record, also after a yes", async () => {
        let status = "user-approval";
        const { run, ran, endings, events } = shopWith(() => status);
        const { saved } = await run(call("refund"));
        status = { type: "denied", reason: "the shop is closed" };
        await run([], { saved, approved: true });
        await run(call("order"));
        assert.deepEqual([ran, endings()], [[], ["denied", "denied"]]);
        assert.match(events.at(-1).output, /the shop is closed/);
      });

      test("without governToolApproval, the record names the cause and has no answer", async () => {
        const { run, ran, endings, events } = shop(
          aiLoop(ai7, method, () => ownOf(() => "user-approval")),
        );
        const { seen } = await run([], {
          saved: (await run(call("refund"))).saved,
          approved: true,
        });
        assert.deepEqual([ran, endings()], [[], ["not_run"]]);
        assert.match(seen, /governToolApproval/);
        assert.ok(events.some(({ type }) => type === "notice"));
        assert.ok(!events.some(({ type }) => type === "approval_answered"));
      });
    });
  }
}

for (const [version, ai] of Object.entries({ 6: ai6, 7: ai7 })) {
  const inputSchema = z.object({ n: z.number() });

  test(`ai ${version}: a large result goes through toModelOutput, with its dates`, async () => {
    const list = ai.tool({
      inputSchema,
      execute: () => ({ at: new Date(0), key: SECRET, rows: Array(50_000).fill("withheld") }),
      toModelOutput: ({ output: { at, key, rows } }) => ({
        type: "text",
        value: `${rows.length} rows in ${at.getUTCFullYear()} for ${key}`,
      }),
    });
    const harness = createHarness({ secrets: [SECRET] });
    const toolsFor = governAiTools(harness, { list }, { list: { risk: "L1" } });
    for (const method of ["generateText", "streamText"]) {
      const { seen } = await aiLoop(ai, method).run(toolsFor, harness.session(), call("list"), {
        prompt: "Go.",
      });
      assert.match(seen, /50000 rows in 1970/);
      assert.doesNotMatch(seen, /withheld|horse/);
    }
  });

  test(`ai ${version}: a provider-defined tool works, unless the form of its result is fixed`, async () => {
    const base = { type: "provider", id: "scripted.shell", args: {}, inputSchema };
    const shell = ai.tool({ ...base, execute: () => "Listed." });
    const fixed = ai.tool({ ...shell, outputSchema: z.string() });
    const harness = createHarness();
    assert.throws(() => governAiTools(harness, { fixed }, {}), /"fixed" cannot be governed/);
    const toolsFor = governAiTools(harness, { shell }, { shell: { risk: "L1" } });
    const tools = await toolsFor(harness.session(), "Go.");
    const result = await ai.generateText({ model: aiModel(call("shell")), tools, prompt: "Go." });
    assert.equal(result.toolResults[0].output, "Listed.");
  });
}
