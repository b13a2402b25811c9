/** Summarises old messages with the model. The model may be down, so it is not the only way. */

import { type Clock, within } from "../../kernel/clock.ts";
import type { Model } from "../../kernel/loop/model.ts";
import type { Message, Usage } from "../../kernel/record/messages.ts";
import { cut } from "../../kernel/text.ts";
import { complete } from "../side-question.ts";
import { estimateTokens } from "./tokens.ts";

const INSTRUCTION = [
  "Summarise this part of a conversation for the agent that will carry on with it.",
  "Keep what the user asked for, what was done and found, exact names, and what is left to do.",
].join(" ");

/** Characters of each call and result that the model sees, and that a plain outline keeps. */
const DETAIL = { forModel: 2_000, outline: 160 };
/** As shares of the window. */
const SHARE = { transcript: 1 / 2, summary: 1 / 10 };

export interface Summariser {
  readonly model: Model | undefined;
  readonly window: number;
  readonly signal?: AbortSignal;
}

/** Never rejects. If the model cannot do it, the summary is an outline of the calls. */
export async function summarise(
  messages: readonly Message[],
  { model, window, signal }: Summariser,
  clock: Clock,
): Promise<{ summary: string; usage?: Usage }> {
  const transcript = fit(outline(messages, DETAIL.forModel), window * SHARE.transcript);
  const asking = model && complete(model, transcript, { system: INSTRUCTION, signal });
  const waited = asking && (await within(clock, Infinity, signal, asking).catch(() => undefined));
  const answer = typeof waited === "object" ? waited.value : undefined;
  const text = answer?.text.trim() || outline(messages, DETAIL.outline);
  const summary = `Summary of the conversation so far:\n${fit(text, window * SHARE.summary)}`;
  const estimate = {
    input: estimateTokens(transcript),
    output: estimateTokens(text),
    estimated: true,
  };
  return { summary: summary.toWellFormed(), usage: answer && (answer.usage ?? estimate) };
}

function outline(messages: readonly Message[], detail: number): string {
  const lines = messages.flatMap((message) => {
    if (message.role === "results") {
      return message.results.map(({ output }) => `result: ${cut(output, detail)}`);
    }
    if (message.role !== "assistant") return `${message.role}: ${message.text}`;
    return message.blocks.flatMap((block) => {
      if (block.type === "call") return `call: ${block.name} ${cut(block.arguments, detail)}`;
      return block.type === "text" ? `assistant: ${cut(block.text, detail * 2)}` : [];
    });
  });
  return lines.join("\n");
}

function fit(text: string, tokens: number): string {
  return cut(text, Math.floor((text.length * tokens) / estimateTokens(text)));
}
