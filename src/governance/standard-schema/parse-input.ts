/**
 * Runs a Standard Schema's own `validate`, after the gate has checked its JSON Schema. The result
 * can differ each time, as with a random default. So it is recorded, and a call that comes back
 * after an approval or a crash gets the same value again.
 */
import { ISSUES_SHOWN } from "../../kernel/advice.ts";
import { type Call, inputOf } from "../../kernel/call/call.ts";
import type { Handler } from "../../kernel/call/step.ts";
import { within } from "../../kernel/clock.ts";
import { interrupted, messageOf, type Outcome, refused, sentence } from "../../kernel/outcome.ts";
import type { Event, EventOf } from "../../kernel/record/events.ts";
import { parse, type StandardSchema } from "../../schema/standard.ts";
import { canonical, isObject, isPlain, type JsonObject } from "../../schema/values.ts";

declare module "../../kernel/record/events.ts" {
  interface Events {
    /** A Standard Schema turned the `given` input into this one. */
    input_parsed: OfCall & { given: JsonObject; input: JsonObject };
  }
}

/** What each open call's input was turned into. */
export class Parses {
  readonly byCall = new Map<string, EventOf<"input_parsed">>();

  apply(event: Event): void {
    if (event.type === "input_parsed") this.byCall.set(event.callId, event);
    if (event.type === "call_finished") this.byCall.delete(event.callId);
  }
}

/** A schema may look something up, but a call must not hang on it. */
const PARSE_MS = 30_000;

/** `sameAs` is the id of the call whose recorded value this one must get, if there is one. */
export async function parseInput(
  call: Call,
  schema: StandardSchema,
  sameAs: string,
  next: Handler<Call>,
): Promise<Outcome> {
  const { id: callId, name: tool, input: given, session, signal, isTrial } = call;
  const parsing = parse(schema, inputOf(call)).catch((error) => ({
    problems: [`They could not be checked: ${messageOf(error)}`],
  }));
  const waited = await within(session.clock, PARSE_MS, signal, parsing);
  if (waited === "aborted") return interrupted(tool);
  if (waited === "timeout") return misfit(tool, ["The check of them did not finish"]);
  if ("problems" in waited.value) return misfit(tool, waited.value.problems);

  const recorded = isTrial ? undefined : session.state.of(Parses).byCall.get(sameAs);
  const earlier = recorded && canonical(recorded.given) === canonical(given) && recorded;
  const value = earlier ? restored(waited.value.value, earlier.input) : waited.value.value;
  const json = jsonOf(value);
  const input = isObject(json) ? json : given;
  if (!isTrial && !earlier) session.emit({ type: "input_parsed", callId, tool, given, input });
  return next({ ...call, input, parsed: { given, value } });
}

function misfit(tool: string, problems: readonly string[]): Outcome {
  const shown = problems.slice(0, ISSUES_SHOWN).map(sentence).join(" ");
  return refused("invalid_arguments", `The arguments of ${tool} do not fit. ${shown}`);
}

/** `fresh`, with each part that differs from the `recorded` JSON put back. Other parts keep their type. */
function restored(fresh: unknown, recorded: unknown): unknown {
  if (canonical(jsonOf(fresh)) === canonical(recorded)) return fresh;
  if (fresh instanceof Date) return new Date(String(recorded));
  if (Array.isArray(fresh) && Array.isArray(recorded)) {
    return recorded.map((item, index) => restored(fresh[index], item));
  }
  if (isPlain(fresh) && isObject(recorded)) {
    const fields = Object.entries(recorded).map(([key, old]) => [key, restored(fresh[key], old)]);
    return Object.fromEntries(fields);
  }
  // An instance of a class cannot be put back. Its JSON then differs, so a person is asked again.
  return (typeof fresh === "object" && fresh) || typeof fresh === "bigint" ? fresh : recorded;
}

function jsonOf(value: unknown): unknown {
  const text = JSON.stringify(value, (_, part) => {
    if (part instanceof Map || part instanceof Set) return [...part];
    return typeof part === "bigint" ? String(part) : part;
  });
  return text === undefined ? undefined : JSON.parse(text);
}
