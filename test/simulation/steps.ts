/** Simulated added steps, from the helpful to the badly written. Each notes what it passed on. */
import { inputOf, MISHAPS, perform, seen, taint } from "./acts.ts";
import { BELOW_MINIMUM } from "./garbles.ts";
import { never } from "./time.ts";

const LATE_MS = 300;
/** Its code has no JSON, as can happen in plain JavaScript. */
const OWN_ANSWER = { status: "failed", code: 1n, output: "A step answered." };

const withAmount = ({ input }, amount) => ({ input: inputOf(input.key, amount, input.to) });
const giving =
  (verdict) =>
  ({ pass, step }) =>
    pass({ verdict: { step, verdict, reason: "simulated" } });

/** `pass(changes)` calls `next` with a changed copy of the call. */
export const STEPS = {
  pass: ({ pass }) => pass(),
  ask: giving("ask"),
  deny: giving("deny"),
  rewrite: ({ pass, call }) => pass(withAmount(call, 70)),
  raise: ({ pass, call }) => pass(withAmount(call, call.input.order.amount + 1)),
  twiceInTurn: ({ pass }) => pass().then(() => pass()),
  twiceAtOnce: ({ pass }) => Promise.all([pass(), pass()]).then(([, second]) => second),
  hangAfter: ({ pass }) => pass().then(never),
  throwAfter: ({ pass }) => pass().then(MISHAPS.throw),
  mutateAfter({ pass, call }) {
    const outcome = pass();
    taint(call.input);
    return outcome;
  },
  leaveEarly({ pass }) {
    pass().catch(() => {});
    return OWN_ANSWER;
  },
  // The step has returned by then, so this is not noted as a pass, and must start nothing.
  passLate({ next, call, life }) {
    const late = life.sleep(LATE_MS).then(() => next(call));
    late.catch(() => {});
    return OWN_ANSWER;
  },
  ...MISHAPS,
};

const refusal = (code) => ({ status: "refused", code, output: "A step refused." });
const WAITING = { status: "waiting", output: "A step says that it waits." };

/** Steps that give up, misreport the call, or pass on what they must not. */
export const ODD_STEPS = {
  allow: giving("allow"),
  misspell: giving("Deny"),
  spoil: ({ pass, call }) => pass(withAmount(call, BELOW_MINIMUM)),
  refuse: () => refusal("denied"),
  refuseAfter: ({ pass }) => pass().then(() => refusal("denied")),
  wait: () => WAITING,
  waitAfter: ({ pass }) => pass().then(() => WAITING),
  giveUp: ({ pass, life }) =>
    Promise.race([pass(), life.sleep(30).then(() => refusal("unavailable"))]),
  twiceChanged: ({ pass, call }) => pass().then(() => pass(withAmount(call, 70))),
};

export function stepFor(life, acts, index) {
  const step = `step${index}`;
  const label = life.world.scenario.stepNames?.[index] ?? step;
  return async (call, next) => {
    const pass = async (changes) => {
      const passed = { ...call, ...changes };
      const { verdict } = changes?.verdict ?? {};
      const received = seen(call.input).amount;
      life.note("passed", { step, callId: call.id, verdict, received, ...seen(passed.input) });
      return next(passed);
    };
    return perform(life, acts, { ...STEPS, ...ODD_STEPS }, { pass, next, call, step: label, life });
  };
}
