/** What an added step sees of a call, and how the harness checks what that step passes on. */
import { type Call, inputOf, lifeOf, REWRITTEN } from "../../kernel/call/call.ts";
import { linksOf } from "../../kernel/call/links.ts";
import type { Step } from "../../kernel/call/step.ts";
import { isAnswer, type Noted, strictest } from "../../kernel/chain.ts";
import { type Outcome, refused, type Verdict } from "../../kernel/outcome.ts";
import type { Kernel } from "../../kernel/part.ts";
import { approvalOf } from "../../kernel/record/life.ts";
import { argumentText } from "../../kernel/record/messages.ts";
import type { SessionView } from "../../kernel/record/record.ts";

export type AddedStep = Step<CallView>;

/** A step may change `input` and `signal`, and add a `verdict`. */
export interface CallView extends Pick<Call, "id" | "name" | "by" | "tool" | "input" | "signal"> {
  readonly session: SessionView;
  /** The strictest verdict of the steps before this one. */
  readonly verdict?: Verdict;
  /** Whether a person has approved the call. If one is asked at once, it turns true during `next`. */
  readonly approved?: boolean;
}

export function viewOf(call: Call): CallView {
  const { id, name, by, tool, session, signal } = call;
  const worst = strictest(call.verdicts);
  const verdict = worst && { step: worst.step, verdict: worst.verdict, reason: worst.reason };
  const view = { id, name, by, tool, session, signal, input: inputOf(call), verdict };
  return {
    ...view,
    get approved() {
      return approvalOf(lifeOf(call)) !== undefined;
    },
  };
}

/** For one step: turns the view that it passes on into a call, or a refusal. Throws for misuse. */
export function viewReader(kernel: Kernel): (view: CallView, call: Call) => Call | Outcome {
  /** The flights whose input this step has changed. */
  const rewritten = new WeakSet<object>();
  return (view, call) => {
    const { id, name, outer, session } = call;
    if ((view.name ?? name) !== name)
      throw new Error("a step cannot pass a call on to another tool");
    const verdicts = [...call.verdicts, ...verdictsOf(view, kernel)];
    const text = argumentText(view.input);
    if (text === argumentText(call.input)) return { ...call, verdicts };

    // An inner call has the input of the call around it, in which the change is already made.
    if (outer && rewritten.has(session.flights.get(outer.id) ?? {})) return { ...call, verdicts };
    if (outer && approvalOf(lifeOf(outer))) {
      return refused("denied", `${name} was denied, because a step changed the approved input.`);
    }
    const checked = kernel.gate.check({ ...call, arguments: text });
    if (!checked.ok) return refused(checked.code, checked.message);
    rewritten.add(session.flights.get(id) ?? {});
    const { tool, input } = checked;
    return { ...call, tool, input, repairs: [...call.repairs, REWRITTEN], verdicts };
  };
}

function verdictsOf(view: CallView, kernel: Kernel): Noted<Verdict>[] {
  if (view.verdict === undefined) return [];
  // Anything but a deny or an ask lets a call run, so a misspelt verdict must not get by.
  if (!isAnswer(view.verdict)) {
    throw new Error('a verdict is { step, verdict: "allow" | "ask" | "deny", reason }');
  }
  const { step, verdict, reason } = view.verdict;
  // A standing yes to a link's question must not answer a step that has the same name.
  const isTaken = linksOf(kernel).some(({ name }) => name === step);
  return [{ step, verdict, reason, ...(isTaken && { notes: { about: ["added"] } }) }];
}
