/** The link `mode`: which calls need a question, by risk, so that nobody has to list every tool. */

import type { Link } from "../../kernel/chain.ts";
import type { Answer } from "../../kernel/outcome.ts";
import { type Risk, riskOf } from "../../kernel/tool.ts";
import { MODE_NAMES, type Mode } from "../../kernel/record/events.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { Call } from "../../kernel/call/call.ts";

const MODES: Record<Mode, Record<Risk, Answer["verdict"]>> = {
  plan: { L1: "allow", L2: "deny", L3: "deny" },
  careful: { L1: "allow", L2: "ask", L3: "ask" },
  default: { L1: "allow", L2: "allow", L3: "ask" },
  auto: { L1: "allow", L2: "allow", L3: "allow" },
};

/** The default way to rate a call. The command rules can rate one lower than its tool. */
export const toolRisk = (call: Call): Risk => riskOf(call.tool);

const VERBS = { allow: "runs", ask: "asks before", deny: "does not run" };

export function modeLink(configured: Mode, riskOfCall = toolRisk): Link<Call> {
  return {
    name: "mode",
    waivable: true,
    answer(call) {
      const mode = modeOf(call.session, configured);
      const risk = riskOfCall(call);
      const verdict = MODES[mode][risk];
      return { verdict, reason: `mode "${mode}" ${VERBS[verdict]} ${risk} calls` };
    },
  };
}

/** A session that was reopened must not become looser because nobody repeated its mode. */
export function modeOf({ root }: SessionRecord, configured: Mode = "default"): Mode {
  const stricter = MODE_NAMES.find((mode) => mode === root.state.mode || mode === configured);
  return root.chosenMode ?? stricter ?? configured;
}
