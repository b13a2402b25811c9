/**
 * The link `flow`. Once a session has had untrusted text, it asks about each effect, unless a
 * trusted source named every destination.
 */
import type { Call } from "../../kernel/call/call.ts";
import { riskOfCall } from "../../kernel/call/links.ts";
import type { Link } from "../../kernel/chain.ts";
import type { Hearing, Kernel } from "../../kernel/part.ts";
import type { Question } from "../../kernel/record/events.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import { textsIn } from "../../schema/values.ts";
import { type Access, accessOf, type List, rulesOf } from "../rules/index.ts";
import { destinationOf, fits, urlsIn, valuesIn, valuesInData } from "./destinations.ts";
import { untrustedSource } from "./sources.ts";
import { Flow } from "./state.ts";

declare module "../rules/index.ts" {
  interface Permissions {
    /** Destinations that are always in order, such as `*@shop.example`. */
    readonly destinations?: List;
  }
  interface Access {
    /** Where the call sends data or money: addresses, accounts, URLs. */
    readonly sends?: readonly string[];
  }
}

/** A tool carries this if all that it does is done by a sub-agent, whose calls are each judged. */
export const DELEGATES: unique symbol = Symbol.for("bridle.delegates");

/** A person cannot check more than this in one question. */
const DESTINATIONS_SHOWN = 10;

export const flowLink: Link<Hearing> = {
  name: "flow",
  answer(call) {
    const { kernel, session, under } = call;
    const access = accessOf(kernel, call);
    const sets = rulesOf(kernel, under);
    const source = untrustedSource(kernel, session, sets, access.sends !== undefined);
    if (source === undefined || !isWatched(call, access)) return undefined;

    const patterns = sets.flatMap((set) => set.destinations ?? []);
    const destinations = destinationsOf(kernel, call);
    const strangers = destinations.filter((each) => !isVouchedFor(each, session, patterns));
    if (destinations.length > 0 && strangers.length === 0) return undefined;
    const problem =
      destinations.length === 0
        ? `${call.name} names no destination to check`
        : `nobody has vouched for ${list(strangers)}`;
    const notes = {
      about: destinations,
      wayOut: "list the destination in permissions.destinations",
    };
    return { verdict: "ask", reason: `${source} gave untrusted text, and ${problem}`, notes };
  },
};

/** What other parts may add to `Access`, as far as it matters here. */
type Reaching = Access & { command?: string; sandbox?: { confined: boolean; network?: boolean } };

/** Whether the call could carry out what untrusted text asked for. */
function isWatched(call: Hearing, { sends, command, sandbox }: Reaching): boolean {
  const { by } = call.outer ?? call;
  if (by === "user") return false;
  if (sends !== undefined) return true;
  if (DELEGATES in call.tool || (by !== "model" && by !== "client")) return false;
  const hasNetwork = command !== undefined && (!sandbox?.confined || sandbox.network === true);
  return riskOfCall(call) !== "L1" || hasNetwork;
}

/** What the call `sends` to, and each URL in its arguments. Empty if it names no destination. */
function destinationsOf(kernel: Kernel, call: Call): string[] {
  const sends = [accessOf(kernel, call).sends ?? []].flat().map(asText);
  return sends.length > 0 ? [...new Set([...sends, ...textsIn(call.input).flatMap(urlsIn)])] : [];
}

/** A missing value becomes the empty text, for which nothing vouches. */
function asText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

/** The destinations that a yes vouches for: those that the person can read in the question. */
export function shownDestinations(kernel: Kernel, call: Call, question: Question): string[] {
  const destinations = destinationsOf(kernel, call);
  if (destinations.length === 0 || destinations.length > DESTINATIONS_SHOWN) return [];
  const text = `${question.reason}\n${question.preview}`;
  const keys = new Set(valuesIn(text).flatMap((value) => destinationOf(value)?.key ?? []));
  return destinations.filter(
    (each) => text.includes(JSON.stringify(each)) || keys.has(destinationOf(each)?.key ?? ""),
  );
}

function isVouchedFor(value: string, session: SessionRecord, patterns: readonly string[]): boolean {
  const key = destinationOf(value)?.key;
  if (key === undefined) return false;
  return (
    session.root.state.of(Flow).isVouchedFor(value) ||
    valuesInData(session.principal).some((own) => destinationOf(own)?.key === key) ||
    patterns.some((pattern) => fits(pattern, value))
  );
}

function list(values: readonly string[]): string {
  const shown = values.slice(0, DESTINATIONS_SHOWN).map((value) => JSON.stringify(value));
  const more = values.length - shown.length;
  return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
