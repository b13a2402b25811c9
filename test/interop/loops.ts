// The real loops of `ai` and OpenAI Agents, on scripted models, with their tools governed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { governAiTools } from "../../src/adapters/wrap/ai.ts";
import { createHarness, fileJournal } from "../../src/index.ts";
import { ai6, aiModel, LOOPS, z } from "../peers/loops.mjs";
import { SECRET, shop } from "../peers/shop.mjs";
import { ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const refund = (id = "a", n = 5) => [[id, "refund", { n }]];
const mail = (id, to) => [[id, "mail", { to }]];
const names = (ran) => ran.map(({ name }) => name);

for (const library of Object.keys(LOOPS)) {
  describe(library, () => {
    test("an allowed call gets its library's options, and its result is masked", async () => {
      const { run, ran, events } = shop(library);
      const context = { tenant: 7 };
      const { seen } = await run([[["a", "order", { n: 1 }]]], { prompt: "Hi.", context });
      assert.deepEqual(ran, [
        { name: "order", input: { n: 1 }, callId: "a", context, hasSignal: true },
      ]);
      assert.match(seen, /paid/);
      assert.ok(!seen.includes(SECRET));
      assert.equal(events.find(({ type }) => type === "call_proposed").by, "client");
    });

    test("a denial, an exception and a rate limit each come back as the result", async () => {
      const { run, ran, endings } = shop(library);
      const orders = [1, 2, 3, 4].map((n) => [[`o${n}`, "order", { n }]]);
      const { seen, asked } = await run([refund("a", 500), [["b", "broken", {}]], ...orders]);
      assert.deepEqual(endings(), ["denied", "exception", "ok", "ok", "ok", "rate_limited"]);
      assert.deepEqual([asked, names(ran)], [0, ["broken", "order", "order", "order"]]);
      assert.match(seen, /too much.*no access for.*rate_limited/);
      assert.ok(!seen.includes(SECRET));
    });

    test("another process resumes an approval, and the same approval again runs nothing", async (t) => {
      const folder = scratch(t).dir;
      const monday = shop(library, { journal: fileJournal(folder) });
      const { asked, saved } = await monday.run([refund()]);
      await monday.harness.close();
      assert.deepEqual([asked, monday.ran], [1, []]);

      const request = { saved, approved: true };
      const args = [
        "--import",
        "tsx",
        "test/peers/shop.mjs",
        JSON.stringify({ library, folder, request }),
      ];
      const friday = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT }));
      assert.deepEqual(names(friday.ran), ["refund"]);
      assert.match(friday.seen, /Refunded/);

      const again = shop(library, { journal: fileJournal(folder) });
      assert.match((await again.run([], request)).seen, /Refunded/);
      assert.deepEqual([again.ran, await again.harness.pending()], [[], []]);
      await again.harness.close();
    });

    test("session.approve leaves the call waiting, and a yes in the library then runs it", async () => {
      const { run, ran, harness, endings } = shop(library);
      const { saved } = await run([refund()]);
      const [{ callId }] = await harness.pending();
      const { status, output } = await harness.session("chat").approve(callId);
      assert.deepEqual([status, endings()], ["waiting", []]);
      assert.match(output, /own library's loop.*still waits/);
      await run([], { saved, approved: true });
      assert.deepEqual([names(ran), endings()], [["refund"], ["ok"]]);
    });

    test("two approvals at once run the call once", async () => {
      const { run, ran } = shop(library);
      const request = { saved: (await run([refund()])).saved, approved: true };
      for (const { seen } of await Promise.all([run([], request), run([], request)])) {
        assert.match(seen, /Refunded/);
      }
      assert.equal(ran.length, 1);
    });

    test("a rejection after a restart closes the call", async (t) => {
      const folder = scratch(t).dir;
      const monday = shop(library, { journal: fileJournal(folder) });
      const { saved } = await monday.run([refund()]);
      await monday.harness.close();
      const { harness, run, ran, events } = shop(library, { journal: fileJournal(folder) });
      assert.equal((await harness.pending()).length, 1);
      await run([], { saved, approved: false, reason: "too late" });
      assert.deepEqual([ran, await harness.pending()], [[], []]);
      assert.equal(events.at(-1).output, "refund was rejected by user: too late");
      await harness.close();
    });

    test("a denial that was added while the call waited still holds", async (t) => {
      const folder = scratch(t).dir;
      const monday = shop(library, { journal: fileJournal(folder) });
      const { saved } = await monday.run([refund()]);
      await monday.harness.close();
      const friday = shop(library, { journal: fileJournal(folder), settings: { mode: "plan" } });
      await friday.run([], { saved, approved: true });
      assert.deepEqual([friday.ran, friday.endings()], [[], ["denied"]]);
      await friday.harness.close();
    });

    test("after a poisoned result, only the address that the user named goes unasked", async () => {
      const { run, ran, harness } = shop(library);
      const script = [
        [["a", "ticket", {}]],
        mail("b", "bob@shop.example"),
        mail("c", "eve@elsewhere.example"),
      ];
      const { asked } = await run(script, { prompt: "Read it, and tell bob@shop.example." });
      assert.deepEqual(
        [asked, ran.map(({ input }) => input.to)],
        [1, [undefined, "bob@shop.example"]],
      );
      assert.equal((await harness.pending())[0].step, "flow");
    });

    test("a provider's id that comes again is a new call, with a new question", async () => {
      const { run, ran } = shop(library);
      for (const times of [1, 2]) {
        const { asked, saved } = await run([refund()]);
        assert.deepEqual([asked, ran.length], [1, times - 1]);
        await run([], { saved, approved: true });
        assert.equal(ran.length, times);
      }
    });

    test("a tool's own needsApproval still asks, and is on the record", async () => {
      const { run, ran, harness } = shop(library);
      const { saved } = await run([[["a", "archive", {}]]]);
      assert.match((await harness.pending())[0].reason, /own needsApproval/);
      assert.deepEqual(ran, []);
      await run([], { saved, approved: true });
      assert.deepEqual(names(ran), ["archive"]);
    });

    test("a question from an added step is asked when the model calls again", async () => {
      const verdict = { verdict: "ask", step: "audit", reason: "it is Friday" };
      const { run, ran, endings } = shop(library, {
        steps: [(call, next) => next({ ...call, verdict })],
      });
      const { asked, saved, seen } = await run(
        ["a", "b"].map((id) => mail(id, "bob@shop.example")),
      );
      assert.deepEqual([asked, ran], [1, []]);
      assert.match(seen, /nobody was asked/);
      await run([], { saved, approved: true });
      assert.deepEqual(endings(), ["rejected", "ok"]);
    });

    test("a harness that asks at once does not stop the loop", async () => {
      const { run, ran } = shop(library, { ask: async () => ({ approved: true }) });
      assert.deepEqual([(await run([refund()])).asked, names(ran)], [0, ["refund"]]);
    });

    if (library === "OpenAI Agents") {
      test("alwaysApprove does not answer a question that nobody saw", async () => {
        const { run, endings } = shop(library);
        const { saved } = await run([refund()]);
        await run([refund("b", 6)], { saved, approved: true, always: true });
        assert.deepEqual(endings(), ["ok", "rejected"]);
      });
    } else {
      test("an approval does not cover the next turn's call with the same id", async () => {
        const { run, ran } = shop(library);
        const { saved } = await run([refund()]);
        assert.deepEqual(
          [(await run([refund()], { saved, approved: true })).asked, ran.length],
          [1, 1],
        );
      });
    }
  });
}

test("ai: a transform runs once, bare JSON Schema is checked, and toModelOutput gets no report", async () => {
  const got = [];
  const day = ai6.tool({
    inputSchema: z.object({ at: z.string().transform((text) => new Date(text)) }),
    async *execute({ at }) {
      yield "working";
      yield { year: at.getUTCFullYear() };
    },
  });
  const count = ai6.tool({
    inputSchema: ai6.jsonSchema({ type: "object", properties: { n: { type: "integer" } } }),
    execute: ({ n }) => ({ n }),
    toModelOutput: ({ output }) => ({ type: "text", value: `counted ${got.push(output.n)}` }),
  });
  const harness = createHarness({ settings: { mode: "auto" } });
  const tools = await governAiTools(harness, { day, count }, {})(harness.session(), "Go.");
  const calls = [
    ["a", "day", { at: "2020-05-05" }],
    ["b", "count", { n: "x" }],
    ["c", "count", { n: "3" }],
  ];
  const { toolResults } = await ai6.generateText({ model: aiModel([calls]), tools, prompt: "Go." });
  const [first, second, third] = toolResults.map(({ output }) => output);
  assert.deepEqual([first, second.code, third], [{ year: 2020 }, "invalid_arguments", { n: 3 }]);
  assert.deepEqual(new Set(got), new Set([3]));
});
