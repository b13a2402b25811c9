/** The simulated person who is asked, the scripted model, and an extension's brief. */
import { inputOf, MISHAPS, perform, seen, taint } from "./acts.ts";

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

/** It reads its place in the script from the messages, so that it can go on after a crash. */
export function modelFor(life, acts, finalAnswer) {
  const { world } = life;
  async function stream({ messages }) {
    life.note("request", { messages: [...messages] });
    await perform(life, acts, MODELS);
    const from = messages.findLastIndex(({ role }) => role === "user");
    const turn = messages.slice(from).filter(({ role }) => role === "assistant").length;
    const calls = world.scripts.get(messages[from].text)?.[turn] ?? [];
    const blocks = calls.map(({ tool = "a", amount }) => {
      const input = inputOf(life.propose(amount), amount);
      return { type: "call", id: "same", name: tool, arguments: JSON.stringify(input) };
    });
    return { blocks: blocks.length > 0 ? blocks : [{ type: "text", text: finalAnswer }] };
  }
  return { name: "scripted", stream };
}
