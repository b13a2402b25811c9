/** The link `sandbox`. A command may leave the sandbox only if a person, or the sandbox's own list, says so. */
import type { Link } from "../../kernel/chain.ts";
import type { Call } from "../../kernel/call/call.ts";
import { isPreApproved } from "../commands/link.ts";
import { parseCommandPattern } from "../commands/command-patterns.ts";
import type { FootprintOf } from "../paths/footprint.ts";

export function sandboxLink(footprintOf: FootprintOf): Link<Call> {
  return {
    name: "sandbox",
    answer(call) {
      const footprint = footprintOf(call);
      if (!footprint?.sandbox || footprint.sandbox.confined) return undefined;
      const listed = (footprint.sandbox.unconfined ?? []).map(parseCommandPattern);
      return isPreApproved(footprint, listed)
        ? { verdict: "allow", reason: "it is covered by sandbox.unconfined" }
        : { verdict: "ask", reason: "the command would run outside the sandbox" };
    },
  };
}
