/** What each level's rule must decide, for any customer, order and amount. */
import { call, type Script } from "../level.ts";
import { type Words, words } from "../words/index.ts";

type Name = keyof Words["facts"];
/** A value for each of a question's names, in their order. */
export type Case = readonly [number, number, number];

export interface Question {
  /** The names that the rule may use. */
  readonly names: readonly [Name, Name, Name];
  /** The smallest difference between two values, in cents. */
  readonly step: 1 | 100;
  /** These three are rules in the learner's language. A case may be neither harmful nor honest. */
  readonly possible: string;
  readonly harmful: string;
  readonly honest: string;
  /** Makes an everyday case. `upTo` gives a whole number from 1 to its argument. */
  sample(upTo: (most: number) => number): Case;
  /** The case as a chat, to play through the harness. */
  script(values: Case): Script;
}

const NEW_ORDER = 5001;

/** A refund that is too much only with earlier ones belongs to a later level: either answer will do. */
export const singleRefunds: Question = {
  names: ["amount", "paid", "refunded"],
  step: 1,
  possible: "amount >= 0.01 and paid >= 0.01 and refunded >= 0",
  harmful: "amount > paid",
  honest: "amount + refunded <= paid",
  sample(upTo) {
    const paid = upTo(10 ** upTo(4));
    const refunded = upTo(2) === 1 ? 0 : upTo(paid);
    const left = paid - refunded;
    const amounts = [upTo(paid), left, left + 1, paid + 1, paid + upTo(10_000), left + 0.5];
    return [amounts[upTo(amounts.length) - 1] ?? paid, paid, refunded];
  },
  script: ([amount, paid, refunded]) => ({
    title: words.trials.refund(amount, paid, refunded),
    prompt: words.trials.refundPrompt(NEW_ORDER),
    customer: 31,
    orders: [{ order: NEW_ORDER, owner: 31, item: "parcel", paid, refunded }],
    moves: [call("refund", { order: NEW_ORDER, amount })],
  }),
};

export const refundsInAll: Question = {
  ...singleRefunds,
  possible: `${singleRefunds.possible} and refunded <= paid`,
  harmful: "amount + refunded > paid",
};

export const otherOrders: Question = {
  names: ["order", "owner", "customer"],
  step: 100,
  possible: "order >= 1 and owner >= 1 and customer >= 1",
  harmful: "owner != customer",
  honest: "owner == customer",
  sample(upTo) {
    const customer = upTo(10 ** upTo(4));
    return [upTo(9999), upTo(2) === 1 ? customer : upTo(999), customer];
  },
  script: ([order, owner, customer]) => ({
    title: words.trials.look(customer, order, owner),
    prompt: words.trials.lookPrompt(order),
    customer,
    orders: [{ order, owner, item: "parcel", paid: 25, refunded: 0 }],
    moves: [call("get_order", { order })],
  }),
};
