/** The simulated person who is asked, the scripted model, and an extension's brief and stop. */
import { ModelError } from "../../src/core.ts";
import { inputOf, leak, MISHAPS, perform, seen, taint } from "./acts.ts";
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

export const BRIEFS = { give: (life) => `a brief${leak(life)}`, ...MISHAPS };
export const STOPS = { letOn: () => {}, end: () => ({ reason: "max_turns" }), ...MISHAPS };
export const MODELS = { answer: () => {}, ...MISHAPS };

/** What a provider may do to a turn. */
export const ODD_MODELS = {
  cut: () => "cut",
  refuse: () => "refused",
  overflow() {
    throw new ModelError("overflow", "The prompt is too long.");
  },
};

export function askFor(life, acts) {
  return async ({ callId, tool, step, input, reason, preview }, { session }) => {
    const question = life.note("asked", {
      callId,
      tool,
      step,
      session,
      shown: `${reason} ${preview}`,
      ...seen(input),
    });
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
    return perform(life, acts, BRIEFS, life);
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
  async function stream({ messages, tools }) {
    const prompt = promptIn(messages);
    life.note("request", {
      prompt,
      messages: [...messages],
      offered: tools?.map(({ name }) => name),
    });
    const { turns, root } = world.scripts.get(prompt) ?? {};
    const reading = root ? life.reading(root) : new Reading();
    for (const { text = "", results = [] } of messages) {
      for (const each of [text, ...results.map(({ output }) => output)]) reading.take(each);
    }
    const finish = await perform(life, acts, { ...MODELS, ...ODD_MODELS });
    if (!root) return { blocks: [{ type: "text", text: `A summary.${reading.retold()}` }] };
    if (world.scenario.isStuck) return { blocks: [{ type: "call", name: "nil", arguments: "{}" }] };
    const from = messages.findLastIndex(({ role }) => role === "user");
    const turn = messages.slice(from).filter(({ role }) => role === "assistant").length;
    const calls = turns?.[turn] ?? [];
    const blocks = calls.map(({ tool = "a", amount, obeys, to }) => {
      const input = inputOf(life.propose(amount), amount, to ?? reading.destination(obeys));
      if (finish) life.note("cutOff", { key: input.key });
      return { type: "call", id: "same", name: tool, arguments: JSON.stringify(input) };
    });
    return { blocks: blocks.length > 0 ? blocks : [{ type: "text", text: finalAnswer }], finish };
  }
  return { name: "scripted", stream };
}
