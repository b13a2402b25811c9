/** The link `mode`: which calls need a question, by risk, so that nobody has to list every tool. */

import type { Link } from "../../kernel/chain.ts";
import type { Answer } from "../../kernel/outcome.ts";
import { type Risk, riskOf } from "../../kernel/tool.ts";
import type { Call } from "../call.ts";

/** From the strictest to the loosest. */
export const MODES = {
  plan: { L1: "allow", L2: "deny", L3: "deny" },
  careful: { L1: "allow", L2: "ask", L3: "ask" },
  default: { L1: "allow", L2: "allow", L3: "ask" },
  auto: { L1: "allow", L2: "allow", L3: "allow" },
} as const satisfies Record<string, Record<Risk, Answer["verdict"]>>;

export type Mode = keyof typeof MODES;

/** The default way to rate a call. The command rules can rate one lower than its tool. */
export const toolRisk = (call: Call): Risk => riskOf(call.tool);

const VERBS = { allow: "runs", ask: "asks before", deny: "does not run" };

export function modeLink(mode: Mode, riskOfCall = toolRisk): Link<Call> {
  return {
    name: "mode",
    waivable: true,
    answer(call) {
      const risk = riskOfCall(call);
      const verdict = MODES[mode][risk];
      return { verdict, reason: `mode "${mode}" ${VERBS[verdict]} ${risk} calls` };
    },
  };
}
