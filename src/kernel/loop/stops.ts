/**
 * A model does not know when to give up, and some turns only look like answers. A stop ends a run,
 * and a review sends a turn back. The loop is given both, and these are the standard ones.
 */

import { TimeUp, until } from "../clock.ts";
import { suggest } from "../suggest.ts";
import type { Eventually } from "../tool.ts";
import { items, jsonIn } from "../../schema/loose.ts";
import type { FinishedTurn, RunResult } from "../record/events.ts";
import { callsOf, textOf } from "../record/messages.ts";
import type { SessionRecord, SessionView } from "../record/record.ts";

/** The text is the last turn's, unless one is given. */
export type Ending = Omit<RunResult, "text"> & { readonly text?: string };

/** Asked before each request to the model. */
export type Stop<S = SessionRecord> = (session: S) => Ending | undefined;

/** Asked about each turn that would end the run. An objection sends it back to the model. */
export type Review = (turn: FinishedTurn, session: SessionView) => Objection | undefined;

export interface Objection extends Ending {
  /** What to tell the model. Without it, the run ends at once. */
  readonly feedback?: string;
}

/** The same function, but it may also return a promise. */
export type Later<F extends (...args: never[]) => unknown> = (
  ...args: Parameters<F>
) => Eventually<ReturnType<F>>;

/** An interruption, or else the ending of the first stop that has one. */
export async function firstStop(
  stops: readonly Later<Stop>[],
  session: SessionRecord,
  signal?: AbortSignal,
): Promise<Ending | undefined> {
  for (const stop of stops) {
    if (signal?.aborted) break;
    const ending = stop(session);
    if (!ending) continue;
    const waited = await until(signal, ending);
    if (waited !== "aborted" && waited.value) return waited.value;
  }
  return interruption(signal);
}

export function interruption(signal?: AbortSignal): Ending | undefined {
  if (!signal?.aborted) return undefined;
  if (!(signal.reason instanceof TimeUp)) return { reason: "aborted" };
  return { reason: "deadline", detail: 'The run is out of time. Raise "deadlineMs" for more.' };
}

export function turnCap(most: number): Stop {
  const detail = `The run reached ${most} turns. Prompt again to go on, or raise "maxTurns".`;
  return ({ run }) => (run && run.turns >= most ? { reason: "max_turns", detail } : undefined);
}

/** Applies a review to the answer that the user gets, and not to a sub-agent's. */
export function ofFinalAnswer(review: Later<Review>): Later<Review> {
  return (turn, session) => (session.root === session ? review(turn, session) : undefined);
}

/** Sends back a turn that was cut off, refused or empty. */
export const wholeTurn: Review = ({ finish, blocks }) => {
  if (finish === "refused") {
    return { reason: "model_error", detail: "The provider refused to complete the turn." };
  }
  if (finish === "cut") {
    const detail = 'The turn was cut off at the token limit. Raise "maxOutputTokens".';
    const feedback = "Your turn was cut off, so none of its calls ran. Take smaller steps.";
    return { reason: "truncated", detail, ...(callsOf(blocks).length > 0 && { feedback }) };
  }
  if (textOf(blocks) !== "") return undefined;
  // Ollama drops a call that it cannot read, and sends an empty turn in its place.
  const feedback =
    "Your turn was empty. Call a tool by its exact name, with valid JSON, or give your answer.";
  const detail = "The model keeps sending empty turns, or calls that its server cannot read.";
  return { reason: "model_error", detail, feedback };
};

/** How chat templates mark a call, which shows when a server fails to recognise one. */
const CALL_MARKUP =
  /<tool_call>\s*[{<]|<tool_call>[\w.-]+\s*[<{]|<function=|<invoke name=|\[TOOL_CALLS\]|<[|｜](DSML|tool[_▁]calls?|python_tag)/;

/** Sends back a call that arrived as text. It is not safe to run, and it is not a final answer. */
export function noLeakedCall(
  toolNames: () => readonly string[],
  isWantedAnswer?: (text: string) => boolean,
): Review {
  return ({ blocks }, session) => {
    if (session.root === session && isWantedAnswer?.(textOf(blocks))) return undefined;
    // The model meant to make a call that ends its text. A call in prose or code is an example.
    const text = textOf(blocks)
      .trim()
      .replace(/^```\w*\n([^`]*)```$/, "$1")
      // A small model makes up its own tag.
      .replace(/^<([\w.-]+)>(.*)<\/\1>$/s, "$2")
      .trim();
    const json = /[\]}]$/.test(text) ? text.slice(text.search(/^\[?\s?\{|$(?!\n)/m)) : "";
    const name = /"(?:name|tool)"\s*:\s*"([^"]+)"/.exec(json)?.[1];
    const names = toolNames();
    // With an invented name, only the shape tells a call from data.
    const isCall =
      name && (suggest(name, names).length > 0 || (names.length > 0 && hasCallShape(json)));
    const isBareCall = isCall && /"(arguments|parameters)"\s*:/.test(json);
    if (!isBareCall && !CALL_MARKUP.test(text.replace(/`[^`]*`/g, ""))) return undefined;
    return {
      reason: "model_error",
      detail: "The model keeps writing its calls as text. Check the server's tool-call parser.",
      feedback: "You wrote a tool call as text, so it did not run. Make it as a real tool call.",
    };
  };
}

/** Whether the first JSON object, on one line or many, has no key that a call would not have. */
function hasCallShape(json: string): boolean {
  const [first] = items([jsonIn(json) ?? jsonIn(json.split("\n")[0] ?? "")].flat());
  const known = /^(name|tool|arguments|parameters|id|type|function|tool_calls)$/;
  return first !== undefined && Object.keys(first).every((key) => known.test(key));
}
