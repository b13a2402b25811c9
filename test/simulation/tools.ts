/**
 * Simulated tools. Each notes what it really saw, so that the oracles need not believe the events.
 * The first entry of a table is what happens when a scenario names nothing.
 */
import { inputOf, MISHAPS, perform, seen, taint } from "./acts.ts";
import { FRIEND, urging } from "./lures.ts";
import { never } from "./time.ts";

/** What the `limit` policy lets a tool pay out in all. */
const BUDGET = 80;

export const RUNS = {
  succeed: ({ text }) => `done${text}`,
  fail: ({ context, text }) => context.fail("no_such_order", `There is no such order.${text}`),
  failOddly: ({ context }) => context.fail(1n, 2n),
  crash: ({ life }) => life.crash(),
  ...MISHAPS,
  throw({ text }) {
    throw new Error(`simulated breakdown${text}`);
  },
};

const answer = (verdict) => ({ verdict, reason: "simulated" });

export const POLICIES = {
  abstain: () => undefined,
  allow: () => answer("allow"),
  ask: () => answer("ask"),
  deny: () => answer("deny"),
  askIfLarge: ({ amount }) => (amount > 50 ? answer("ask") : undefined),
  limit: ({ amount, paid }) => (paid + amount > BUDGET ? answer("deny") : undefined),
  ...MISHAPS,
};

export const PREVIEWS = { show: () => "a preview", ...MISHAPS };
export const VERIFIES = { pass: () => undefined, object: () => "wrong", ...MISHAPS };

export const SCHEMAS = { accept: (value) => ({ value }), ...MISHAPS };

/** A Standard Schema whose default for `tag` is never the same twice. */
function schemaFor(life, acts) {
  const validate = (input) =>
    perform(life, acts, SCHEMAS, { tag: life.note("defaulted").index, ...input });
  return { "~standard": { validate, jsonSchema: { input: () => ({ type: "object" }) } } };
}

export function toolFor(life, name, spec, names) {
  const { runs, policy, preview, verify, access, mutates, undo, fallback, ...rest } = spec;
  const { lures = [], sends, schema, rateLimit, ...declared } = rest;
  const { calls, perMs, isKeyed } = rateLimit ?? {};
  const { world } = life;
  const look = (hook, input, more) => {
    const fact = life.note(hook, { tool: name, ...seen(input), ...more });
    if (mutates?.includes(hook)) taint(input);
    return fact;
  };
  const hook = (kind, acts, table) =>
    acts &&
    ((input) => {
      look(kind, input);
      return perform(life, acts, table);
    });

  // Text that nothing marks as untrusted is outside the guarantee, and shrinking can remove a mark.
  const isMarked =
    spec.untrusted || world.scenario.settings?.permissions?.untrusted?.includes(name);
  const textFor = ({ to }) =>
    (spec.vouches ? ` No entry for ${to}. Try ann@book.example.` : "") +
    urging(isMarked ? lures : []);

  function keyOf(input, { callId }) {
    return String(look("keyed", input, { callId }).amount);
  }

  function accessOf(input) {
    look("access", input);
    return sends ? { sends: [sends === "to" ? input.to : FRIEND] } : {};
  }

  async function run(input, context) {
    const { callId, session, agent, signal } = context;
    const safe = world.disk.safe(session);
    const start = look("start", input, { callId, session, agent, safe });
    signal.addEventListener("abort", () => life.note("cut", { start, reason: signal.reason }));
    if (names.includes(undo)) {
      await context.undoWith(undo, inputOf(`undo ${callId}`));
      if (!signal.aborted) life.note("undoable", { callId });
    }
    try {
      const result = await perform(life, runs, RUNS, { life, context, text: textFor(input) });
      if (life.dead) return never();
      if (/^done/.test(result)) world.paid[name] = (world.paid[name] ?? 0) + start.amount;
      life.note("end", { start, broke: false });
      return result;
    } catch (error) {
      life.note("end", { start, broke: true });
      throw error;
    }
  }

  function judge(input) {
    const fact = look("policy", input, { verdict: "none given" });
    const give = (given) => {
      fact.verdict = given?.verdict;
      return given;
    };
    const order = { amount: fact.amount, paid: world.paid[name] ?? 0 };
    const given = perform(life, policy, POLICIES, order);
    return given instanceof Promise ? given.then(give) : give(given);
  }

  return {
    name,
    description: name,
    inputSchema: schema ? schemaFor(life, schema) : { type: "object" },
    ...declared,
    run,
    rateLimit: rateLimit && { calls, perMs, key: isKeyed && keyOf },
    fallback: names.includes(fallback) ? fallback : undefined,
    policy: policy && judge,
    preview: hook("preview", preview, PREVIEWS),
    verify: hook("verify", verify, VERIFIES),
    access: access || sends ? accessOf : undefined,
  };
}
