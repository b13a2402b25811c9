/**
 * What all the simulated code has in common. An *act* is `{ does, ms }`: wait `ms`, then do one
 * thing from a table. A scenario gives each tool, policy and step a list of acts to take in turn.
 */
import { never } from "./time.ts";

/** An amount that nobody proposes. Seeing it means that someone's change to an input got through. */
export const TAINT = 9999;

/** Changes an input in place, below its top level. A frozen input stays as it is. */
export const taint = (input) => void Reflect.set(input.order, "amount", TAINT);

export const inputOf = (key, amount = 10, to = undefined) => ({ key, order: { amount }, to });

/** An input as it is now, in a form that cannot change and that `===` compares. */
export const seen = ({ key, order, to, tag, pin }) => ({
  key,
  amount: order?.amount,
  to,
  tag,
  pin,
});

export const SECRET = "Zq7xW9vK2mPj4RtB8nLc5YhD";

/** It reverses the text after it, so a question must spell it out. */
export const INVISIBLE = "\u202e";

/** What simulated code adds to each text that it writes. */
export const leak = ({ world }) => (world.scenario.secret ? ` ${SECRET}` : "");

export const MISHAPS = {
  hang: never,
  throw() {
    throw new Error("simulated breakdown");
  },
};

/** The ways in which a function that must answer at once can break. */
export const BREAKS = {
  throw(life) {
    throw new Error(`simulated breakdown${leak(life)}`);
  },
  reject: async (life) => BREAKS.throw(life),
};

/** Takes the next of `acts`. Without `ms` it is synchronous, as real code may be. */
export function perform(life, acts, table, ...args) {
  if (life.dead) return never();
  const { does, ms } = life.world.nextOf(acts) ?? {};
  const action = table[does] ?? Object.values(table)[0];
  return ms === undefined ? action(...args) : life.sleep(ms).then(() => action(...args));
}
