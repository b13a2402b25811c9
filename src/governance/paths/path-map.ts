/**
 * The path rules for whatever walks a tree. Asking about each whole path would look at the disk
 * and at every rule again. Here a folder's answer leads to the answers for the names in it.
 */
import type { Cursor } from "./cursor.ts";
import { foldFor, type Named, type Places } from "./places.ts";

const STRICTEST_FIRST = ["nothing", "read", "write"] as const;
export type May = (typeof STRICTEST_FIRST)[number];

export interface Spot {
  readonly may: May;
  /** It follows no symlink. For where one leads, and for another root, ask the map. */
  into(name: string): Spot;
}

export interface PathMap {
  readonly roots: readonly string[];
  /** Where to look for what is denied. Outside the roots, no walk would find it. */
  readonly hidden: readonly Named[];
  /** What must not be created if it is missing. */
  readonly reserved: readonly Named[];
  /** Takes a real path. Outside the roots, what is not denied may be read, as a command may. */
  at(path: string): Spot;
}

/** The spot of `path`, whose folder has the spot `above`. Two kinds of name need the whole path. */
export function spotBelow(map: PathMap, above: Spot, path: string, name: string): Spot {
  return name === ".env" || map.roots.includes(path) ? map.at(path) : above.into(name);
}

export function spotOf(cursor: Cursor, places: Places, ifCovered: May, otherwise: May): Spot {
  const spot: Spot = {
    may: cursor.rule === undefined ? otherwise : ifCovered,
    into(name) {
      const next = cursor.into(foldFor(places, name));
      return next === cursor ? spot : spotOf(next, places, ifCovered, otherwise);
    },
  };
  return spot;
}

/** Allows what all of `spots` allow, and never more than `most`. */
export function strictest(most: May, spots: readonly Spot[]): Spot {
  const isGiven = (may: May): boolean => may === most || spots.some((each) => each.may === may);
  const spot: Spot = {
    may: STRICTEST_FIRST.find(isGiven) ?? most,
    into(name) {
      const next = spots.map((each) => each.into(name));
      return next.every((each, index) => each === spots[index]) ? spot : strictest(most, next);
    },
  };
  return spot;
}
