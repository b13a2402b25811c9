/**
 * The link `sandbox`. A confined command can do less harm, so it needs fewer questions. It may leave
 * the sandbox only if a person, or the sandbox's own list, says so. `platform/` does the confining.
 */
import type { Link } from "../../kernel/chain.ts";
import type { Hearing, Part } from "../../kernel/part.ts";
import { commandOf, isPreApproved, parseCommandPattern } from "../commands/index.ts";
import { accessOf, exampleAccess, onlyReads } from "../rules/index.ts";

declare module "../rules/index.ts" {
  interface Access {
    /** Set by a tool that has a sandbox for its command. */
    readonly sandbox?: {
      /** False if this call asks to leave the sandbox. */
      readonly confined: boolean;
      readonly network?: boolean;
      /** Patterns of the commands that may leave it without a question. */
      readonly unconfined?: readonly string[];
    };
  }
}

export const sandbox: Part = {
  name: "sandbox",
  declares: { access: ["sandbox"] },
  start: (kernel) => ({
    link: sandboxLink,
    confines: (call) => accessOf(kernel, call).sandbox?.confined,
    rate(call, risk) {
      if (!commandOf(call)?.isConfined) return risk;
      // Where only reads are allowed, the sandbox makes nothing writable.
      if (onlyReads(kernel, call.session)) return "L1";
      return risk === "L3" ? "L2" : risk;
    },
    leastRisk: (tool) => (exampleAccess(tool).sandbox ? "L1" : undefined),
  }),
};

const sandboxLink: Link<Hearing> = {
  name: "sandbox",
  answer(call) {
    const { sandbox } = accessOf(call.kernel, call);
    if (!sandbox || sandbox.confined) return undefined;
    return isPreApproved(call, (sandbox.unconfined ?? []).map(parseCommandPattern))
      ? { verdict: "allow", reason: "it is covered by sandbox.unconfined" }
      : { verdict: "ask", reason: "the command would run outside the sandbox" };
  },
};
