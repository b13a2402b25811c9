/** The paths that a call would touch, and the rules to hold them to. Several links ask for both. */
import type { Hearing } from "../../kernel/part.ts";
import { riskOf } from "../../kernel/tool.ts";
import { accessOf, rulesOf } from "../rules/index.ts";
import { DOUBTFUL, type Doubting, mentionedPaths } from "./mentions.ts";
import { Scope, type Target } from "./paths.ts";
import type { Places } from "./places.ts";
import { checkSession } from "./workspace.ts";

declare module "../../kernel/part.ts" {
  interface Options {
    readonly places?: Places;
  }
  interface Hooks {
    /** More paths that a call would touch, such as those in its command. */
    touches?(call: Hearing): readonly Target[];
  }
}

declare module "../rules/index.ts" {
  interface Access {
    readonly reads?: readonly string[];
    readonly writes?: readonly string[];
    /** Texts that may or may not be paths. A rule that forbids one still denies the call. */
    readonly mentions?: readonly string[];
  }
}

/** Keeps an answer for one hearing, so the disk is asked once. The next hearing looks afresh. */
export function oncePerHearing<T>(find: (call: Hearing) => T): (call: Hearing) => T {
  const known = new WeakMap<Hearing, T>();
  return (call) => {
    if (!known.has(call)) known.set(call, find(call));
    return known.get(call) as T;
  };
}

/** Throws, and so denies the call, if the harness has none, or the session is from other ones. */
export function placesOf({ kernel, session }: Hearing): Places {
  checkSession(session, kernel.options.places);
  if (kernel.options.places) return kernel.options.places;
  throw new Error('this harness was given no "places" to look paths up in');
}

export const pathRulesOf: (call: Hearing) => Scope = oncePerHearing(
  (call) => new Scope(placesOf(call), rulesOf(call.kernel, call.under)),
);

export const targetsOf: (call: Hearing) => readonly Target[] = oncePerHearing((call) => {
  const access: Doubting = accessOf(call.kernel, call);
  const { reads = [], writes = [], mentions = [], [DOUBTFUL]: doubtful } = access;
  const mayChange = riskOf(call.tool) !== "L1";
  const mentioned = mentions.length > 0 ? mentionedPaths(mentions, mayChange, placesOf(call)) : [];
  return [
    ...reads.map((path): Target => ({ path, use: "read" })),
    ...writes.map((path): Target => ({ path, use: "write" })),
    ...mentioned.map((target) => ({ ...target, isDoubtful: doubtful?.has(target.path) })),
    ...call.kernel.all("touches").flatMap((touches) => touches(call)),
  ];
});
