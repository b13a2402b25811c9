/** What every journal must do. `store(t)` gives a function that opens one more journal on a new store. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHarness, scriptedModel } from "../../../src/core.ts";
import { withoutRepeats } from "../../../src/session/journal.ts";

export const note = (seq, text = `note ${seq}`) => ({ type: "note_added", text, at: 0, seq });

export async function textsOf(journal, session) {
  const events = [...withoutRepeats(await journal.open(session))];
  await journal.close(session);
  return events.map(({ text }) => text);
}

/** A harness whose one tool needs approval, and notes each input in `paid`. */
export function shop(journal, paid = [], options = {}) {
  const run = (input) => `paid ${paid.push(input)}`;
  const tools = [{ name: "pay", description: "Pays.", inputSchema: { type: "object" }, run }];
  const model = scriptedModel([{ calls: [{ name: "pay", arguments: {} }] }, { text: "Done." }]);
  return createHarness({ tools, model, journal, ...options });
}

export function journalContract(kind, store) {
  const check = (name, body) => test(`${kind}: ${name}`, async (t) => body(await store(t)));

  check("events come back in order, each once, whatever they hold", async (another) => {
    const texts = ["a\0b", "\ud800", "\udc00😀", "'); --", '{"a",NULL}\\', "$1", "NULL", ""];
    const journal = another();
    await journal.open("s");
    for (const [index, text] of texts.entries()) {
      await journal.append("s", note(index + 1, text));
      if (index % 3 === 0) await journal.sync("s");
      await journal.append("s", note(index + 1, text));
    }
    await journal.close("s");
    assert.deepEqual(await textsOf(another(), "s"), texts);
    assert.deepEqual(await textsOf(another(), "other"), []);
  });

  check("a session has one holder, until that one closes it", async (another) => {
    const [first, second] = [another(), another()];
    await first.open("s");
    for (const journal of [first, second]) {
      await assert.rejects(async () => journal.open("s"), { code: "session_busy" });
    }
    await first.append("s", note(1));
    await first.close("s");
    assert.deepEqual(await textsOf(second, "s"), ["note 1"]);
  });

  check("a name that cannot be stored as it is gets an error", async (another) => {
    for (const name of ["", "a\0", "a\ud800", "a".repeat(3000)]) {
      await assert.rejects(async () => another().open(name), /cannot be the name of a session/);
    }
  });

  check("another instance lists a waiting call, and runs its exact input", async (another) => {
    const [paid, input] = [[], { key: "hunter2-hunter2" }];
    const first = shop(another(), paid, { secrets: [input.key] });
    const { callId } = await first.session("s").call("pay", input, { by: "client" });
    const second = shop(another(), paid);
    const listed = (await second.pending()).map((each) => [each.session, each.callId]);
    assert.deepEqual(listed, [["s", callId]]);
    await first.close();
    assert.equal((await second.session("s").approve(callId)).status, "ok");
    await second.close();
    assert.deepEqual(paid, [input]);
    assert.deepEqual(await shop(another()).pending(), []);
  });

  check("a run that was cut off is listed once nobody holds it", async (another) => {
    const [journal, harness] = [another(), shop(another())];
    await journal.open("s");
    await journal.append("s", { type: "run_started", prompt: "Pay.", at: 0, seq: 1 });
    await journal.sync("s");
    assert.deepEqual(await harness.unfinished(), []);
    await journal.close("s");
    assert.deepEqual(await harness.unfinished(), ["s"]);
    assert.equal((await harness.session("s").resume()).reason, "awaiting_approval");
    await harness.close();
    assert.deepEqual(await shop(another()).unfinished(), []);
  });

  check("the owner can open a session straight after a stranger was refused", async (another) => {
    const harness = shop(another());
    const open = async (id) => harness.session("s", { principal: { id } }).ready;
    await harness.session("s", { principal: { id: 1 } }).run("Pay.");
    await harness.session("s").close();
    await assert.rejects(open(2), { code: "wrong_principal" });
    await open(1);
    assert.equal(harness.session("s").pending().length, 1);
    await harness.close();
  });
}
