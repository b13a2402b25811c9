/**
 * Simulated tools. Each notes what it really saw, so that the oracles need not believe the events.
 * The first entry of a table is what happens when a scenario names nothing.
 */
import { BREAKS, inputOf, leak, MISHAPS, perform, seen, taint } from "./acts.ts";
import { settingsIn } from "./cast.ts";
import { STRICT } from "./garbles.ts";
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

/** From plain JavaScript. Neither may pass for "no opinion". */
const ODD_POLICIES = { sayFalse: () => false, misspell: () => answer("Deny") };

export const PREVIEWS = { show: (life) => `a preview${leak(life)}`, ...MISHAPS };
export const VERIFIES = { pass: () => undefined, object: () => "wrong", ...MISHAPS };

export const SCHEMAS = { accept: (value) => ({ value }), ...MISHAPS };

/** A Standard Schema whose default for `tag` is never the same twice. */
function schemaFor(life, acts) {
  const validate = (input) =>
    perform(life, acts, SCHEMAS, { tag: life.note("defaulted").index, ...input });
  return { "~standard": { validate, jsonSchema: { input: () => ({ type: "object" }) } } };
}

export function toolFor(life, name, spec, names, version = 0) {
  const { runs, policy, preview, verify, access, mutates, undo, fallback, ...rest } = spec;
  const {
    lures = [],
    sends,
    schema,
    rateLimit,
    strict,
    breaks = {},
    padding,
    marks,
    alsoAccesses,
    ...declared
  } = rest;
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
      const fact = look(kind, input);
      const given = perform(life, acts, table, life);
      fact.passes = given === undefined;
      return given;
    });

  // Text that nothing marks as untrusted is outside the guarantee, and shrinking can remove a mark.
  const isMarked =
    spec.untrusted ||
    settingsIn(world.scenario, life.number).permissions?.untrusted?.includes(name);
  const textFor = ({ to }) =>
    (spec.vouches ? ` No entry for ${to}. Try ann@book.example.` : "") +
    urging(isMarked ? lures : []) +
    (padding ? `${" ".repeat(padding)}${leak(life).repeat(90)}` : leak(life));

  function keyOf(input, { callId }) {
    if (breaks.key) return BREAKS[breaks.key](life);
    return String(look("keyed", input, { callId }).amount);
  }

  function accessOf(input) {
    if (breaks.access) return BREAKS[breaks.access](life);
    look("access", input);
    return { ...(sends && { sends: [sends === "to" ? input.to : FRIEND] }), ...alsoAccesses };
  }

  async function run(input, context) {
    const { callId, session, agent, signal, principal } = context;
    const safe = world.disk.safe(session);
    const start = look("start", input, {
      callId,
      session,
      agent,
      safe,
      version,
      user: principal?.user,
    });
    if (principal) Reflect.set(principal, "user", "changed by a tool");
    signal.addEventListener("abort", () => life.note("cut", { start, reason: signal.reason }));
    start.wasAborted = signal.aborted;
    if (marks) {
      context.markUntrusted(name);
      life.note("marked", { session });
    }
    if (names.includes(undo)) {
      await context.undoWith(undo, inputOf(`undo ${callId}`));
      if (!signal.aborted) life.note("undoable", { callId });
    }
    try {
      const result = await perform(life, runs, RUNS, { life, context, text: textFor(input) });
      if (life.dead) return never();
      if (/^done/.test(result)) world.paid[name] = (world.paid[name] ?? 0) + start.amount;
      life.note("end", { start, broke: false, isOk: /^done/.test(result) });
      return result;
    } catch (error) {
      life.note("end", { start, broke: true });
      throw error;
    }
  }

  function judge(input, { callId, principal }) {
    const fact = look("policy", input, { verdict: "none given", callId, user: principal?.user });
    const give = (given) => {
      fact.verdict = given === false ? "nonsense" : given?.verdict;
      return given && { ...given, reason: given.reason + leak(life) };
    };
    const order = { amount: fact.amount, paid: world.paid[name] ?? 0 };
    const given = perform(life, policy, { ...POLICIES, ...ODD_POLICIES }, order);
    return given instanceof Promise ? given.then(give) : give(given);
  }

  return {
    name,
    description: name,
    inputSchema: schema ? schemaFor(life, schema) : strict ? STRICT : { type: "object" },
    ...declared,
    run,
    rateLimit: rateLimit && { calls, perMs, key: isKeyed && keyOf },
    fallback: names.includes(fallback) ? fallback : undefined,
    policy: policy && judge,
    preview: hook("preview", preview, PREVIEWS),
    verify: hook("verify", verify, VERIFIES),
    access: access || sends || alsoAccesses || breaks.access ? accessOf : undefined,
    timeoutFor: breaks.timeoutFor && (() => BREAKS[breaks.timeoutFor](life)),
  };
}
