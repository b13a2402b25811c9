/**
 * Matching every pattern against every file's whole path is too slow for a walk of a tree. A cursor
 * stands in a folder and keeps what is left of each pattern, so a file costs a test of its name.
 */
import { matchSegment, sieveFor } from "./glob.ts";

export interface Remainder {
  /** Its place in the list. The last pattern that matches decides. */
  readonly id: number;
  readonly text: string;
  readonly negated: boolean;
  /** The segments that are left. `**` is any number of folders. */
  readonly parts: readonly string[];
}

export interface Cursor {
  /** The pattern that covers this path, if one does. */
  readonly rule?: string;
  /** Returns this same cursor if the name changes nothing, as most names do. */
  into(name: string): Cursor;
}

export function cursorOf(remainders: readonly Remainder[]): Cursor {
  const live = remainders.flatMap(withoutStars);
  const last = live.findLast(({ parts }) => parts.length === 0);
  if (last && !last.negated) {
    const covered: Cursor = { rule: last.text, into: () => covered };
    return covered;
  }
  const sieve = sieveFor(live.map(({ parts }) => parts[0] ?? "**").filter((part) => part !== "**"));
  const staying = live.filter(({ parts }) => parts[0] === "**");
  const isSettled = remainders.every(({ parts }) => parts[0] === "**");
  const known = new Map<string, Cursor>();
  const cursor: Cursor = {
    into(name) {
      // All names that match nothing lead to one place, which is kept under the empty name.
      const key = sieve.test(name) ? name : "";
      if (key === "" && isSettled) return cursor;
      const next = known.get(key) ?? cursorOf(key === "" ? staying : after(live, name));
      known.set(key, next);
      return next;
    },
  };
  return cursor;
}

/** `**` may stand for no folder at all, so what follows it is in play too. */
function withoutStars(remainder: Remainder): Remainder[] {
  if (remainder.parts[0] !== "**") return [remainder];
  return [remainder, ...withoutStars({ ...remainder, parts: remainder.parts.slice(1) })];
}

/** Each remainder is kept once. With several `**` in a pattern, copies would multiply. */
function after(live: readonly Remainder[], name: string): Remainder[] {
  const next = new Map<string, Remainder>();
  for (const remainder of live) {
    const [first] = remainder.parts;
    if (first === undefined || (first !== "**" && !matchSegment(first, name))) continue;
    const parts = first === "**" ? remainder.parts : remainder.parts.slice(1);
    next.set(`${remainder.id} ${parts.length}`, { ...remainder, parts });
  }
  return [...next.values()];
}
