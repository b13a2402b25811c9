/**
 * Draws a scenario from a seed. A scenario is plain data, so it can be printed, shrunk and played
 * again. Each one leaves out a random part of the features: a race between two of them is rare when
 * twenty others keep getting in its way.
 *
 * Seeds take turns among three kinds of scenario, and each part has a hook of the same name.
 * In a `race`, actions overlap. An `upheaval` is a race in which the harness is also changed or
 * misused. In an `orderly` one each action ends before the next, so an oracle can say exactly what
 * must happen, and not only what must not.
 */
import { seeded } from "../support/random.ts";
import { SESSIONS, USUAL_SESSIONS } from "./cast.ts";
import { OPERATIONS } from "./operations.ts";
import { ORDERLY_WAIT_MS, orderly } from "./orderly.ts";
import { hooksOf } from "./parts.ts";
import { ANSWERS, BRIEFS, MODELS } from "./people.ts";
import { STEPS } from "./steps.ts";
import { POLICIES, PREVIEWS, RUNS, VERIFIES } from "./tools.ts";

const WAITS = [undefined, undefined, 0, 10, 10, 50, 200, 1000, 1000, 40_000];
const DELAYS = [undefined, undefined, 0, 10, 50, 50, 400, 5000];
const HOOKS = ["policy", "preview", "access", "verify", "start"];
/** The most operations in a schedule. Short ones are cheap, and find most faults. */
const LENGTHS = [4, 6, 6, 8, 14];

const KINDS = [
  (seed) => race(drawing(seed, USUAL_SESSIONS, WAITS)),
  (seed) => themed("upheaval", race, drawing(-seed, SESSIONS, WAITS)),
  (seed) => themed("orderly", orderly, drawing(seed + 2 ** 30, SESSIONS, [ORDERLY_WAIT_MS])),
];

export function scenarioOf(seed) {
  return KINDS[(seed - 1) % KINDS.length](Math.ceil(seed / KINDS.length));
}

function themed(kind, make, draw) {
  const scenario = make(draw);
  for (const theme of hooksOf(kind)) theme(scenario, draw);
  return scenario;
}

function race(draw) {
  const { maybe, pick, acts, list, tools } = draw;
  const ops = Object.entries(OPERATIONS)
    .filter(([op, { weight }]) => op === "call" || (weight > 0 && draw.next() < 0.55))
    .flatMap(([op, { weight }]) => Array(weight).fill(op));
  const operation = (op) => ({ wait: pick(WAITS), op, ...OPERATIONS[op].make(draw) });
  const scenario = {
    settings: {
      mode: pick([undefined, undefined, undefined, "careful", "auto", "auto", maybe(0.2, "plan")]),
      permissions: maybe(0.15, { [pick(["denyTools", "allowTools"])]: [pick(tools)] }),
      deadlineMs: maybe(0.3, pick([100, 1000])),
      breaker: maybe(0.6, { failures: pick([1, 2]), cooldownMs: 900, successes: pick([1, 2]) }),
    },
    journal: { ms: maybe(0.4, pick([0, 0, 10])), buffered: maybe(0.6, true) },
    tools: Object.fromEntries(tools.map((name) => [name, toolOf(draw)])),
    steps: maybe(
      0.35,
      list(2, () => acts(STEPS, ["pass", "ask", "ask", "raise"])),
    ),
    ask: maybe(0.45, acts(ANSWERS, ["yes", "always"])),
    brief: maybe(0.15, acts(BRIEFS)),
    model: maybe(0.2, acts(MODELS)),
    typed: maybe(0.05, true),
    schedule: list(pick(LENGTHS), () => operation(pick(ops))),
  };
  for (const theme of hooksOf("race")) theme(scenario, draw);
  return scenario;
}

function toolOf({ maybe, pick, some, acts, tools }) {
  return {
    risk: pick(["L1", "L2", "L2", "L3"]),
    idempotent: maybe(0.4, true),
    timeoutMs: maybe(0.4, pick([97, 1003])),
    maxConcurrent: maybe(0.35, pick([1, 1, 2])),
    rateLimit: maybe(0.3, { calls: pick([1, 2]), perMs: pick([200, 900]) }),
    fallback: maybe(0.2, pick(tools)),
    undo: maybe(0.3, pick(tools)),
    runs: acts(RUNS, ["succeed", "succeed", "throw"]),
    policy: maybe(0.5, acts(POLICIES, ["abstain", "limit", "askIfLarge"])),
    preview: maybe(0.2, acts(PREVIEWS)),
    verify: maybe(
      0.15,
      acts(VERIFIES).map(({ does }) => ({ does })),
    ),
    access: maybe(0.15, true),
    mutates: maybe(0.3, some(HOOKS)),
  };
}

/** The ways to draw a value, for this file and for each operation's `make`. */
function drawing(seed, cast, waits) {
  const random = seeded(seed);
  const { next, below, pick } = random;
  const maybe = (chance, value) => (next() < chance ? value : undefined);
  const list = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const tools = ["a", "b", "c"].slice(0, pick([1, 1, 2, 2, 3]));
  const sessions = ["main", ...random.some(Object.keys(cast))];
  const abortChance = pick([0, 0.1, 0.5]);
  /** Most acts are among the `usual`, or few calls would get as far as a tool. */
  const acts = (table, usual = Object.keys(table).slice(0, 1)) =>
    list(3, () => ({ does: pick(next() < 0.7 ? usual : Object.keys(table)), ms: pick(DELAYS) }));
  return {
    ...random,
    maybe,
    list,
    tools,
    acts,
    chance: (share) => next() < share,
    wait: () => pick(waits),
    session: () => pick(sessions),
    abort: () => maybe(abortChance, pick([0, 10, 30, 100, 600])),
    call: () => ({ tool: pick(tools), amount: pick([10, 40, 80]) }),
  };
}
