/** One tool for the kernel's REPL. It has a rule of its own, and it needs approval. */
let left = 80;

export default [
  {
    name: "refund",
    description: "Pays back a part of the order.",
    inputSchema: {
      type: "object",
      properties: { amount: { type: "number", minimum: 1 } },
      required: ["amount"],
    },
    risk: "L3",
    policy: ({ amount }) =>
      amount > left ? { verdict: "deny", reason: `only $${left} is left` } : undefined,
    run({ amount }) {
      left -= amount;
      return `Refunded $${amount}.`;
    },
  },
];
