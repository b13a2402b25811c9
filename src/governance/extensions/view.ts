/** What an added step sees of a call, and how the harness checks what that step passes on. */
import { type Call, inputOf, lifeOf, REWRITTEN } from "../../kernel/call/call.ts";
import { linksOf } from "../../kernel/call/links.ts";
import type { Step } from "../../kernel/call/step.ts";
import { isAnswer, type Noted, strictest } from "../../kernel/chain.ts";
import { type Outcome, refused, type Verdict } from "../../kernel/outcome.ts";
import type { Kernel } from "../../kernel/part.ts";
import { approvalOf } from "../../kernel/record/life.ts";
import { argumentText } from "../../kernel/record/messages.ts";
import type { Flight, SessionView } from "../../kernel/record/record.ts";

export type AddedStep = Step<CallView>;

/** A step may change `input` and `signal`, and add a `verdict`. */
export interface CallView extends Pick<Call, "id" | "name" | "by" | "tool" | "input" | "signal"> {
  readonly session: SessionView;
  /** The strictest verdict of the steps before this one. */
  readonly verdict?: Verdict;
  /** Whether a person has approved the call. If one is asked at once, it turns true during `next`. */
  readonly approved?: boolean;
}

/** One step's side of its calls. */
export class Viewer {
  readonly #kernel: Kernel;
  /** The input that this step was shown and the one that it passed on, for each call in flight. */
  readonly #changes = new WeakMap<Flight, { from: string; to: string }>();

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  /** An inner call has the step's change in its input already, so the step gets the earlier one. */
  viewOf(call: Call): CallView {
    const { id, name, by, tool, session, signal } = call;
    const worst = strictest(call.verdicts);
    const verdict = worst && { step: worst.step, verdict: worst.verdict, reason: worst.reason };
    const earlier = this.#changeAround(call);
    const input = earlier ? JSON.parse(earlier.from) : inputOf(call);
    const view = { id, name, by, tool, session, signal, input, verdict };
    return {
      ...view,
      get approved() {
        return approvalOf(lifeOf(call)) !== undefined;
      },
    };
  }

  /** Turns the view that the step passes on into a call, or a refusal. Throws for misuse. */
  callFrom(view: CallView, call: Call): Call | Outcome {
    const { id, name, outer, session } = call;
    if ((view.name ?? name) !== name) throw new Error(OTHER_TOOL);
    const verdicts = [...call.verdicts, ...verdictsOf(view, this.#kernel)];
    const [from, to] = [argumentText(call.input), argumentText(view.input)];
    const earlier = this.#changeAround(call);
    if ([from, earlier?.from, earlier?.to].includes(to)) return { ...call, verdicts };
    // An inner call runs the input that was judged for the call around it, or it does not run.
    if (outer) return refused("denied", `${name} was denied, because a step changed its input.`);

    const checked = this.#kernel.gate.check({ ...call, arguments: to });
    if (!checked.ok) return refused(checked.code, checked.message);
    const flight = session.flights.get(id);
    if (flight) this.#changes.set(flight, { from, to });
    const { tool, input } = checked;
    return { ...call, tool, input, repairs: [...call.repairs, REWRITTEN], verdicts };
  }

  #changeAround({ outer, session }: Call): { from: string; to: string } | undefined {
    const flight = outer && session.flights.get(outer.id);
    return flight && this.#changes.get(flight);
  }
}

const OTHER_TOOL = "a step cannot pass a call on to another tool";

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
