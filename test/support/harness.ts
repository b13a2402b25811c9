import assert from "node:assert/strict";
import { createHarness, scriptedModel } from "../../src/index.ts";

/** A read-only tool that takes anything, and notes in `ran` each input that it was run with. */
export function tool(name, { run = () => "done", ...fields } = {}) {
  const ran = [];
  const inputSchema = { type: "object" };
  const noted = (input, context) => run(input, context, ran.push(input));
  return { name, description: name, inputSchema, risk: "L1", ...fields, ran, run: noted };
}

/** A scripted turn of calls: `calls(["echo", { text: "a" }], ["get_time"])`. */
export const calls = (...each) => ({
  calls: each.map(([name, input = {}]) => ({ name, arguments: input })),
});

export const never = () => new Promise(() => {});
export const boom = () => {
  throw new Error("boom");
};

/** A harness that notes its events, and what its scripted model was sent. */
export function setUp({ script, ...options } = {}) {
  const requests = [];
  const scripted = script && scriptedModel(script);
  const model = scripted && {
    name: scripted.name,
    stream(request, onDelta) {
      requests.push({ ...request, messages: [...request.messages] });
      return scripted.stream(request, onDelta);
    },
  };
  const harness = createHarness({ model, ...options });
  const events = [];
  harness.on("*", (event) => events.push(event));
  const all = (type) => events.filter((event) => event.type === type);
  const endings = () => all("call_finished").map(({ code, status }) => code ?? status);
  return { harness, events, all, endings, requests };
}

/** A journal for one session, in memory. `shown` has what a reader of the log would see. */
export function memoryJournal() {
  const [rows, shown] = [[], []];
  function append(_, event, exact) {
    rows.push(JSON.parse(JSON.stringify(exact ?? event)));
    shown.push(event);
  }
  return { rows, shown, append, open: () => structuredClone(rows) };
}

/** What every provider demands of a conversation. */
export function assertWellFormed(messages) {
  for (const [index, message] of messages.entries()) {
    const proposed = (each) =>
      each?.blocks?.filter(({ type }) => type === "call").map(({ id }) => id) ?? [];
    const answered = (each) => each?.results?.map(({ callId }) => callId) ?? [];
    assert.deepEqual(answered(messages[index + 1]), proposed(message));
    assert.ok((message.text ?? message.blocks ?? message.results).length > 0, "an empty message");
  }
  assert.equal(messages[0].role, "user");
  assert.doesNotMatch(JSON.stringify(messages), /\\ud[89a-f]/, "half a surrogate pair");
}
