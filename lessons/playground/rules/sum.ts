/** A sum such as `paid - refunded + 5`, kept as data so that a test can find where it is zero. */
import { cents } from "../shop.ts";

export type Facts = Readonly<Record<string, number>>;

export interface Sum {
  /** How many times each name is added. */
  readonly times: Readonly<Record<string, number>>;
  /** In cents, which keeps the arithmetic exact. */
  readonly constant: number;
}

export const ZERO: Sum = { times: {}, constant: 0 };

export function add(left: Sum, sign: 1 | -1, right: Sum): Sum {
  const times = { ...left.times };
  for (const [name, count] of Object.entries(right.times)) {
    times[name] = (times[name] ?? 0) + sign * count;
  }
  return { times, constant: left.constant + sign * right.constant };
}

/** In cents. */
export function total({ times, constant }: Sum, facts: Facts): number {
  return Object.entries(times).reduce(
    (sum, [name, count]) => sum + count * cents(facts[name] ?? Number.NaN),
    constant,
  );
}
