/**
 * What a person is shown about a call. One yes approves all of the call, so nothing is left out
 * without a sign: a secret leaves a mask, an invisible character its code, and a cut a remark.
 */

import { within } from "../clock.ts";
import type { Verdict } from "../outcome.ts";
import { canonical } from "../../schema/values.ts";
import { cut } from "../text.ts";
import type { Question } from "../record/events.ts";
import { revealed } from "../../session/invisible.ts";
import { accessOf, type Call, DESTINATIONS_SHOWN, destinationsOf, inputOf } from "./call.ts";

/** A preview may look something up, but a call must not hang on it. */
const PREVIEW_MS = 30_000;
/** More than this would push the start of a question out of a terminal's history. */
const SHOWN = { characters: 20_000, lines: 500 };
const THE_REST = '[This is too long to show whole. "bridle log --json" prints the whole call.]';

/** Rejects if the tool's `preview` throws or takes too long. */
export async function questionFor(
  call: Call,
  first: Verdict,
  others: readonly Verdict[],
): Promise<Question | "aborted"> {
  const { id: callId, name: tool, session, signal } = call;
  const own = await within(session.clock, PREVIEW_MS, signal, call.tool.preview?.(inputOf(call)));
  if (own === "aborted") return own;
  if (own === "timeout") throw new Error("its preview did not finish");
  // The mode's reason is only the risk level, which adds nothing to a more specific reason.
  const reasons = [first, ...others.filter(({ step }) => step !== "mode")].map((ask) => ask.reason);
  const reason = revealed(session.mask([...new Set(reasons)].join("; ")));
  const preview = fitToShow(session.mask(String(own.value ?? plainPreview(call))));
  const question = {
    callId,
    tool,
    input: structuredClone(call.input),
    step: first.step,
    reason,
    preview,
  };
  // A yes vouches only for destinations that the reason had room to show.
  const destinations = destinationsOf(call);
  const areShown = destinations.length > 0 && destinations.length <= DESTINATIONS_SHOWN;
  return areShown ? { ...question, destinations } : question;
}

function fitToShow(masked: string): string {
  const text = revealed(masked);
  let most = SHOWN.characters;
  while (cut(text, most).split("\n").length > SHOWN.lines) most = Math.floor(most / 2);
  return text.length > most ? `${cut(text, most)}\n${THE_REST}` : text;
}

/** A command line as it is, followed by the other arguments. */
function plainPreview(call: Call): string {
  const command = accessOf(call)?.command;
  if (command === undefined) return JSON.stringify(call.input, null, 2) + beforeTransform(call);
  const entries = Object.entries(call.input);
  const shown = entries.find(([, value]) => value === command);
  const others = entries.filter((entry) => entry !== shown);
  if (others.length === 0) return command;
  return `${command}\n\nWith ${JSON.stringify(Object.fromEntries(others))}${beforeTransform(call)}`;
}

/** A schema's transform can make a value that JSON does not show, such as a regular expression. */
function beforeTransform({ parsed, input }: Call): string {
  const isChanged = ([key, value]: [string, unknown]): boolean =>
    canonical(value) !== canonical(input[key]);
  if (!parsed || !Object.entries(parsed.given).some(isChanged)) return "";
  return `\n\nMade from ${JSON.stringify(parsed.given)}`;
}
