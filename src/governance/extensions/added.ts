/**
 * Runs a step that someone added, such as the hooks. It is outside code, so the harness checks what
 * it passes on, and stops waiting for it at an abort.
 */

import { isAnswer, strictest } from "../../kernel/chain.ts";
import { deadline, until, untilSoonAfter } from "../../kernel/clock.ts";
import {
  broke,
  interrupted,
  type Outcome,
  refused,
  saysNotRun,
  type Verdict,
} from "../../kernel/outcome.ts";
import type { Handler, Step } from "../../kernel/call/step.ts";
import { argumentText } from "../../kernel/record/messages.ts";
import type { SessionView } from "../../kernel/record/record.ts";
import { type Call, inputOf, REWRITTEN } from "../../kernel/call/call.ts";
import type { Gate } from "../../kernel/call/gate.ts";
import { isPassing } from "../steps/report.ts";

export type AddedStep = Step<CallView>;

/** What an added step sees of a call. It may change `input` and `signal`, and add a `verdict`. */
export interface CallView extends Pick<Call, "id" | "name" | "by" | "tool" | "input" | "signal"> {
  readonly session: SessionView;
  /** The strictest verdict of the steps before this one. */
  readonly verdict?: Verdict;
  /** Whether a person has approved the call. If one is asked at once, it turns true during `next`. */
  readonly approved?: boolean;
}

export function added(step: AddedStep, gate: Gate): Step<Call> {
  return async (call, next) => {
    const { clock } = call.session;
    const returned = new AbortController();
    const passes: Promise<Outcome>[] = [];
    const onward: Handler<CallView> = (view) => {
      const { signal, cancel } = deadline(
        clock,
        undefined,
        call.signal,
        view?.signal,
        returned.signal,
      );
      const start = (): Promise<Outcome> => passOn({ ...call, signal }, view, gate, next);
      const earlier = passes.at(-1);
      const pass = (earlier ? again(earlier, start) : start()).finally(cancel);
      passes.push(pass);
      return pass;
    };
    let outcome: Outcome;
    try {
      const working = Promise.resolve(step(viewOf(call), onward));
      let waited = await until(call.signal, working);
      // A step that has passed the call on still has its outcome to deal with.
      if (passes.length > 0) waited = await untilSoonAfter(clock, call.signal, working);
      outcome = waited === "aborted" ? cutShort(call) : waited.value;
    } finally {
      // The call is about to end, so nothing that the step left behind may start it later.
      returned.abort();
      await Promise.allSettled(passes);
    }
    // A step that gave up waiting may say "try again", though the tool has had its effect.
    if (!isPassing(outcome) || !(await mayHaveRun(call, passes))) return outcome;
    return broke("outcome_unknown", `${outcome.output} ${call.name} had started. ${CHECK_FIRST}`);
  };
}

const CHECK_FIRST = "It may have taken effect. Check before you try it again.";

async function mayHaveRun(call: Call, passes: readonly Promise<Outcome>[]): Promise<boolean> {
  if (!call.session.state.open.get(call.id)?.started) return false;
  const endings = await Promise.allSettled(passes);
  return endings.some((each) => each.status === "rejected" || !saysNotRun(each.value));
}

/** A step may call `next` twice. The passes take turns, so that each is judged after the last. */
async function again(earlier: Promise<Outcome>, start: () => Promise<Outcome>): Promise<Outcome> {
  const first = await earlier.catch(() => undefined);
  // A person's no is final, even if the chain would not ask again.
  if (first?.code === "rejected") return first;
  const second = await start();
  // If the first pass ran the tool, a refusal of the second must not hide that.
  return first && !saysNotRun(first) && saysNotRun(second) ? first : second;
}

function viewOf(call: Call): CallView {
  const { id, name, by, tool, session, signal } = call;
  const verdict = structuredClone(strictest(call.verdicts));
  const view = { id, name, by, tool, session, signal, input: inputOf(call), verdict };
  return {
    ...view,
    get approved() {
      return session.state.open.get(id)?.approvedAt !== undefined;
    },
  };
}

const VERDICT_SHAPE = 'a verdict is { step, verdict: "allow" | "ask" | "deny", reason }';

async function passOn(
  call: Call,
  view: CallView,
  gate: Gate,
  next: Handler<Call>,
): Promise<Outcome> {
  if (call.signal?.aborted) return interrupted(call.name);
  const { name = call.name, verdict } = view;
  if (name !== call.name) throw new Error("a step cannot pass a call on to another tool");
  // Anything but a deny or an ask lets a call run, so a misspelt verdict must not get by.
  if (verdict !== undefined && !isAnswer(verdict)) throw new Error(VERDICT_SHAPE);
  const verdicts = [...call.verdicts, ...(verdict ? [{ ...verdict }] : [])];

  const text = argumentText(view.input);
  const checked = gate.check({ ...call, arguments: text });
  if (!checked.ok) return refused(checked.code, checked.message);
  const isSame = text === argumentText(call.input);
  const repairs = isSame ? call.repairs : [...call.repairs, REWRITTEN];
  return next({ ...call, ...checked, repairs, verdicts });
}

/** The tool's own output is withheld, because the step may have been there to filter it. */
function cutShort({ id, name, session }: Call): Outcome {
  if (!session.state.open.get(id)?.started) return interrupted(name);
  return broke("aborted", `${name} was interrupted. ${CHECK_FIRST}`);
}
