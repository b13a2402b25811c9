/**
 * What a person is shown about a call. One yes approves all of the call, so nothing is left out
 * without a sign: an invisible character leaves its code, and a cut a remark. Lesson 6.
 */
import type { Noted } from "../chain.ts";
import { within } from "../clock.ts";
import type { Verdict } from "../outcome.ts";
import type { Kernel } from "../part.ts";
import type { Question } from "../record/events.ts";
import { cut, revealed } from "../text.ts";
import { type Call, inputOf } from "./call.ts";

/** A preview may look something up, but a call must not hang on it. */
const PREVIEW_MS = 30_000;
/** More than this would push the start of a question out of a terminal's history. */
const SHOWN = { characters: 20_000, lines: 500 };
const THE_REST = '[This is too long to show whole. "bridle log --json" prints the whole call.]';

/** Rejects if the tool's `preview` throws or takes too long. */
export async function questionFor(
  { all }: Kernel,
  call: Call,
  first: Verdict,
  others: readonly Noted<Verdict>[],
): Promise<Question | "aborted"> {
  const { id: callId, name: tool, session, signal } = call;
  const own = await within(session.clock, PREVIEW_MS, signal, call.tool.preview?.(inputOf(call)));
  if (own === "aborted") return own;
  if (own === "timeout") throw new Error("its preview did not finish");
  const plain = JSON.stringify(call.input, null, 2);
  const text = own.value ?? all("preview").reduce((shown, change) => change(call, shown), plain);
  const reasons = [first, ...others.filter(({ notes }) => !notes?.isGeneral)];
  const question = {
    callId,
    tool,
    input: structuredClone(call.input),
    step: first.step,
    reason: revealed(session.shown([...new Set(reasons.map(({ reason }) => reason))].join("; "))),
    preview: fitToShow(revealed(session.shown(String(text)))),
  };
  return Object.assign(question, ...all("question").map((add) => add(call, question)));
}

function fitToShow(text: string): string {
  let most = SHOWN.characters;
  while (cut(text, most).split("\n").length > SHOWN.lines) most = Math.floor(most / 2);
  return text.length > most ? `${cut(text, most)}\n${THE_REST}` : text;
}
