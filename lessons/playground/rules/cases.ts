/**
 * Makes the cases on which a rule is judged. Chance alone would never find the one amount for which
 * a rule is wrong. But a case is a point in space, and each comparison is a plane. The planes cut
 * the space into regions with one answer each, so the points around each corner are tried too.
 */
import type { Case, Question } from "./questions.ts";
import type { Sum } from "./sum.ts";

/** The same rule always fails on the same case. */
const SEED = 4812;
const SAMPLES = 1000;
/** Two steps reach into a narrow region that one step misses. */
const OFFSETS = [0, 1, -1, 2, -2];
const WHOLE = 100;

type Plane = { readonly normal: Case; readonly distance: number };

/** The cases that are easiest to read come first. Some cannot happen, such as a price of 0. */
export function* casesFor(question: Question, borders: readonly Sum[]): Generator<Case> {
  const upTo = seeded(SEED);
  for (let count = 0; count < SAMPLES; count++) yield question.sample(upTo);

  const [x, y, z] = question.names;
  const planes = borders.map(
    ({ times, constant }): Plane => ({
      normal: [times[x] ?? 0, times[y] ?? 0, times[z] ?? 0],
      distance: -constant,
    }),
  );
  const corners = new Map(cornersOf(planes).map((corner) => [String(corner), corner]));
  for (const step of new Set([WHOLE, question.step])) {
    for (const corner of corners.values()) yield* around(corner, step);
  }
}

/** The points, in cents, where three planes meet. */
function cornersOf(planes: readonly Plane[]): Case[] {
  return planes.flatMap((a, i) =>
    planes.slice(0, i).flatMap((b, j) => planes.slice(0, j).flatMap((c) => meeting(a, b, c))),
  );
}

/** Cramer's rule. Returns no point if the planes do not meet in exactly one. */
function meeting(a: Plane, b: Plane, c: Plane): Case[] {
  const [bc, ca, ab] = [
    cross(b.normal, c.normal),
    cross(c.normal, a.normal),
    cross(a.normal, b.normal),
  ];
  const volume = a.normal[0] * bc[0] + a.normal[1] * bc[1] + a.normal[2] * bc[2];
  const along = (axis: 0 | 1 | 2): number =>
    (a.distance * bc[axis] + b.distance * ca[axis] + c.distance * ab[axis]) / volume;
  return volume === 0 ? [] : [[along(0), along(1), along(2)]];
}

function cross([a, b, c]: Case, [d, e, f]: Case): Case {
  return [b * f - c * e, c * d - a * f, a * e - b * d];
}

function around([x, y, z]: Case, step: number): Case[] {
  const near = (cents: number): number[] =>
    OFFSETS.map((offset) => ((Math.round(cents / step) + offset) * step) / WHOLE);
  return near(x).flatMap((a) => near(y).flatMap((b) => near(z).map((c): Case => [a, b, c])));
}

/** The Park-Miller generator. */
function seeded(seed: number): (most: number) => number {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return (most) => {
    state = (state * 48_271) % modulus;
    return 1 + Math.floor((state / modulus) * most);
  };
}
