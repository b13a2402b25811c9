/** The plain scenario in which each action ends before the next begins. The parts add the rest. */
import { OPERATIONS } from "./operations.ts";

/** Longer than a run in which every attempt and every fallback times out. */
export const ORDERLY_WAIT_MS = 20_000;

const OPS = { call: 8, run: 3, approve: 4, reject: 1, resume: 1, close: 1, restart: 1, crash: 1 };
const POLICIES = [
  "abstain",
  "allow",
  "ask",
  "deny",
  "askIfLarge",
  "askIfLarge",
  "throw",
  "sayFalse",
  "misspell",
];

export function orderly(draw) {
  const { maybe, pick, list } = draw;
  const among = (names, most = 3) => list(most, () => ({ does: pick(names) }));
  const ops = Object.entries(OPS).flatMap(([op, weight]) => Array(weight).fill(op));
  const runs = pick([
    ["succeed"],
    ["succeed", "throw"],
    ["succeed", "throw", "fail", "hang", "crash"],
  ]);
  const tool = () => ({
    risk: pick(["L1", "L2", "L2", "L3", undefined]),
    idempotent: maybe(0.4, true),
    timeoutMs: 97,
    runs: among(runs, 4),
    policy: maybe(0.3, among(POLICIES, 1)),
    preview: maybe(0.3, among(["show"], 1)),
  });
  const operation = (op) => ({
    wait: ORDERLY_WAIT_MS,
    op,
    ...OPERATIONS[op].make(draw),
    abortAfter: undefined,
    stale: undefined,
    session: pick(["main", draw.session()]),
    turns: op === "run" ? list(3, () => [draw.call()]) : undefined,
    keepWaiting: op === "call" ? undefined : maybe(0.4, true),
  });
  return {
    isOrderly: true,
    settings: {},
    tools: Object.fromEntries(draw.tools.map((name) => [name, tool()])),
    ask: maybe(0.5, among(["yes", "yes", "always", "always", "no", "alwaysNo", "later"])),
    schedule: Array.from({ length: pick([5, 8, 12]) }, () => operation(pick(ops))),
  };
}
