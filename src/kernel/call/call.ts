/**
 * A call that has passed the gate, as the later steps and the links see it. What was judged must be
 * what runs, so code from outside the harness never gets `input` itself, only a copy.
 */

import type { Verdict } from "../outcome.ts";
import type { Access, Asker, Tool } from "../tool.ts";
import { isPlain } from "../../schema/standard.ts";
import { type JsonObject, setOwn, textsIn } from "../../schema/values.ts";
import { urlsIn } from "../../governance/flow/destinations.ts";
import type { Proposal } from "./report.ts";
import type { Compiled } from "../../governance/gate/compile.ts";

export interface Call extends Omit<Proposal, "ownId" | "keepWaiting"> {
  readonly tool: Tool;
  readonly compiled: Compiled;
  /** What is judged and approved. After a Standard Schema, it is the validated value as JSON. */
  readonly input: JsonObject;
  /** Set by a Standard Schema: the input before it, and its value, which need not be JSON. */
  readonly parsed?: { readonly given: JsonObject; readonly value: unknown };
  readonly repairs: readonly string[];
  /** From the added steps, for the permission chain to weigh with its own. */
  readonly verdicts: readonly Verdict[];
  /** Whether a person has approved exactly this input. */
  readonly approved: boolean;
  /** Whether the call may have waited since it was judged. */
  readonly waited: boolean;
  readonly isRetry: boolean;
}

/** The repair that is listed when an added step has changed the input. */
export const REWRITTEN = "rewritten by a step";

/** A copy of the input, to hand to a tool's functions or to an added step. */
export function inputOf(call: Call): JsonObject {
  return copyOf(call.parsed ? call.parsed.value : call.input) as JsonObject;
}

/** An instance of any other class is shared, because a copy would lose its methods. */
function copyOf(value: unknown): unknown {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(copyOf);
  if (value instanceof URL) return new URL(value.href);
  if (!isPlain(value)) {
    return [Date, Map, Set].some((type) => value instanceof type) ? structuredClone(value) : value;
  }
  const copy = {};
  for (const key of Object.keys(value)) setOwn(copy, key, copyOf(value[key]));
  return copy;
}

/** The input in the form that the gate takes. */
export function givenInput(call: Call): JsonObject {
  return call.parsed?.given ?? call.input;
}

export function askerOf({ id, session }: Call): Asker {
  return { principal: session.principal, callId: id };
}

/** What the tool says that the call would touch. */
export function accessOf(call: Call): Access | undefined {
  return call.tool.access?.(inputOf(call));
}

/** A person cannot check more than this in one question. */
export const DESTINATIONS_SHOWN = 10;

/** What the call `sends` to, and each URL in its arguments. Empty if it names no destination. */
export function destinationsOf(call: Call): string[] {
  const sends = [accessOf(call)?.sends ?? []].flat().map(asText);
  return sends.length > 0 ? [...new Set([...sends, ...textsIn(call.input).flatMap(urlsIn)])] : [];
}

/** A missing value becomes the empty text, for which nothing vouches. */
function asText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
