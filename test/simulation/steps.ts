/** Simulated added steps, from the helpful to the badly written. Each notes what it passed on. */
import { inputOf, MISHAPS, perform, seen, taint } from "./acts.ts";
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

export function stepFor(life, acts, index) {
  const step = `step${index}`;
  return async (call, next) => {
    const pass = async (changes) => {
      const passed = { ...call, ...changes };
      const { verdict } = changes?.verdict ?? {};
      const received = seen(call.input).amount;
      life.note("passed", { step, callId: call.id, verdict, received, ...seen(passed.input) });
      return next(passed);
    };
    return perform(life, acts, STEPS, { pass, next, call, step, life });
  };
}
