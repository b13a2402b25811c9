/**
 * Keeps secrets out of what a model reads and a log holds. A marker takes a secret's place, so this
 * part also stops a call that would write the marker back over the real thing. Lesson 12.
 */
import type { Call } from "../../kernel/call/call.ts";
import type { Step } from "../../kernel/call/step.ts";
import type { Verdict } from "../../kernel/outcome.ts";
import type { Part } from "../../kernel/part.ts";
import type { Event } from "../../kernel/record/events.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import { type Principal, riskOf } from "../../kernel/tool.ts";
import { textsIn } from "../../schema/values.ts";
import { createMask } from "./mask.ts";
import { secretsInData } from "./names.ts";
import { MASK, type Mask } from "./private-keys.ts";

export { createMask } from "./mask.ts";
export { secretsOf } from "./names.ts";
export { keyMask, MASK, type Mask } from "./private-keys.ts";

declare module "../../kernel/part.ts" {
  interface Options {
    /** Values to mask in results and events. */
    readonly secrets?: readonly string[];
  }
}
declare module "../../kernel/record/events.ts" {
  interface Events {
    /** The session has been shown the marker in place of a secret. */
    secret_masked: OfCall;
  }
}

/** Bridle's own entry points pass a mask, and its own tools are lent one. Neither is public. */
export interface Masking {
  readonly mask?: Mask;
}

export const secrets: Part = {
  name: "secrets",
  declares: { options: ["secrets", "mask"], events: ["secret_masked"] },
  start({ options }) {
    const general = (options as Masking).mask ?? createMask(options.secrets);
    const mask = (text: string, { principal }: SessionRecord): string =>
      principal ? maskOf(principal)(general(text)) : general(text);
    function noting(
      text: string,
      { id: callId, name: tool, session }: Pick<Call, "id" | "name" | "session">,
    ): string {
      const masked = mask(text, session);
      const isNews = masked !== text && !session.root.state.of(Markers).wereShown;
      if (isNews && session.state.open.has(callId))
        session.emit({ type: "secret_masked", callId, tool });
      return masked;
    }
    return {
      mask,
      fold: Markers,
      input: refuseMarkers,
      async proposal(call, next) {
        const outcome = await next(call);
        if (outcome.status !== "waiting") noting(outcome.output, call);
        return outcome;
      },
      lend: (call) => ({ mask: (text: string) => noting(text, call) }) as object,
    };
  },
};

class Markers {
  wereShown = false;

  apply(event: Event): void {
    // The command line masks what is piped in before the session gets it.
    const isAttached = event.type === "run_started" && event.attachment?.includes(MASK) === true;
    this.wereShown ||= isAttached || event.type === "secret_masked";
  }
}

const CARRIES_MARKER: Verdict = {
  step: "secrets",
  verdict: "deny",
  reason: `it holds ${MASK}, which you were shown in place of a secret, and would overwrite that. Change only the text around it`,
};

const refuseMarkers: Step<Call> = (call, next) => {
  const isAtRisk = call.session.root.state.of(Markers).wereShown && riskOf(call.tool) !== "L1";
  if (!isAtRisk || !textsIn(call.input).some((text) => text.includes(MASK))) return next(call);
  return next({ ...call, verdicts: [...call.verdicts, CARRIES_MARKER] });
};

const byPrincipal = new WeakMap<Principal, Mask>();

function maskOf(principal: Principal): Mask {
  let mask = byPrincipal.get(principal);
  if (!mask) {
    const own = secretsInData(principal);
    mask = own.length > 0 ? createMask(own) : (text) => text;
    byPrincipal.set(principal, mask);
  }
  return mask;
}
