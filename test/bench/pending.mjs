// The staff's queue: the same waiting calls, at the end of short histories and of long ones.
import assert from "node:assert/strict";
import { built, interleaved, ms, row, timed } from "./measure.mjs";

const { createHarness } = await built("index");
const [SESSIONS, SHORT, LONG] = [100, 2, 100];
const described = { description: "", inputSchema: { type: "object" }, run: () => "x".repeat(500) };
const tools = [
  { ...described, name: "look", risk: "L1" },
  { ...described, name: "refund", risk: "L3" },
];

/** `newJournal` returns a journal on a new store. */
export async function pendingRow(where, newJournal) {
  const measures = {
    short: await queueAfter(SHORT, await newJournal()),
    long: await queueAfter(LONG, await newJournal()),
  };
  const { short, long } = await interleaved(21, measures, 3);
  const measure = `\`pending()\` for ${SESSIONS} waiting sessions of ${LONG} calls each, ${where}`;
  row(measure, ms(long), `sessions of ${SHORT} calls`, ms(short), long / short, ["<=", 1.5]);
}

async function queueAfter(calls, journal) {
  const writer = createHarness({ tools, journal });
  async function fill(_, id) {
    const chat = writer.session(`s${id}`, { principal: { id } });
    for (let n = 0; n < calls; n++) await chat.call("look", { n });
    await chat.call("refund");
    await chat.close();
  }
  await Promise.all(Array.from({ length: SESSIONS }, fill));
  const reader = createHarness({ tools, journal });
  return () => timed(async () => assert.equal((await reader.pending()).length, SESSIONS));
}
