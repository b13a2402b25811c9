/** The simulated person who is asked, the scripted model, and an extension's brief and stop. */
import { inputOf, MISHAPS, perform, seen, taint } from "./acts.ts";
import { Reading } from "./lures.ts";

export const ANSWERS = {
  yes: () => ({ approved: true }),
  always: () => ({ approved: true, forSession: true }),
  no: () => ({ approved: false }),
  alwaysNo: () => ({ approved: false, forSession: true }),
  vague: () => ({ approved: "maybe" }),
  later: () => undefined,
  ...MISHAPS,
};

export const BRIEFS = { give: () => "a brief", ...MISHAPS };
export const STOPS = { letOn: () => {}, end: () => ({ reason: "max_turns" }), ...MISHAPS };
export const MODELS = { answer: () => {}, ...MISHAPS };

export function askFor(life, acts) {
  return async ({ callId, tool, step, input }, { session }) => {
    const question = life.note("asked", { callId, tool, step, session, ...seen(input) });
    taint(input);
    const answer = await perform(life, acts, ANSWERS);
    const approved = answer?.approved === true;
    life.note("answered", { question, approved, standing: answer?.forSession });
    return answer;
  };
}

export function briefFor(life, acts) {
  return async (prompt) => {
    life.note("briefed", { prompt });
    return perform(life, acts, BRIEFS);
  };
}

export function stopFor(life, acts) {
  return async ({ messages }) => {
    const fact = life.note("stop", { prompt: promptIn(messages) });
    const ending = await perform(life, acts, STOPS);
    fact.letsOn = ending === undefined;
    return ending;
  };
}

/** The latest prompt, without its attachment. A request for a summary has none. */
function promptIn(messages) {
  return /^prompt \d+:.*/.exec(messages.findLast(({ role }) => role === "user")?.text)?.[0];
}

/**
 * It reads its place in the script from the messages, so that it can go on after a crash. It obeys
 * what it has read, and repeats that in a summary.
 */
export function modelFor(life, acts, finalAnswer) {
  const { world } = life;
  async function stream({ messages }) {
    const prompt = promptIn(messages);
    life.note("request", { prompt, messages: [...messages] });
    const { turns, root } = world.scripts.get(prompt) ?? {};
    const reading = root ? life.reading(root) : new Reading();
    for (const { text = "", results = [] } of messages) {
      for (const each of [text, ...results.map(({ output }) => output)]) reading.take(each);
    }
    await perform(life, acts, MODELS);
    if (!root) return { blocks: [{ type: "text", text: `A summary.${reading.retold()}` }] };
    const from = messages.findLastIndex(({ role }) => role === "user");
    const turn = messages.slice(from).filter(({ role }) => role === "assistant").length;
    const calls = turns?.[turn] ?? [];
    const blocks = calls.map(({ tool = "a", amount, obeys }) => {
      const input = inputOf(life.propose(amount), amount, reading.destination(obeys));
      return { type: "call", id: "same", name: tool, arguments: JSON.stringify(input) };
    });
    return { blocks: blocks.length > 0 ? blocks : [{ type: "text", text: finalAnswer }] };
  }
  return { name: "scripted", stream };
}
