/** Ways to spoil an input, so that the gate of a `strict` tool must refuse it. */

export const STRICT = {
  type: "object",
  required: ["key", "order"],
  properties: {
    key: { type: "string" },
    order: { type: "object", properties: { amount: { type: "number", minimum: 0 } } },
    to: { type: "string" },
    memo: { type: "string" },
    pin: { type: "string" },
    day: { type: "string", format: "date" },
  },
};

export const BELOW_MINIMUM = -500;

export const GARBLES = {
  belowMinimum: (input) => ({ ...input, order: { amount: BELOW_MINIMUM } }),
  invented: (input) => ({ ...input, force: true }),
  badFormat: (input) => ({ ...input, day: "2026-13-45" }),
  cutOff: (input) => JSON.stringify(input).slice(0, -1),
  twoValues: (input) => `${JSON.stringify(input).slice(0, -1)},"order":{"amount":1}}`,
  notANumber: (input) => ({ ...input, to: Number.NaN }),
  bigInteger: (input) => ({ ...input, to: 1n }),
  cycle: (input) => Object.assign(input, { to: input }),
};
