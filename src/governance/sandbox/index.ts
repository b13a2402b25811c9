/**
 * The link `sandbox`. A confined command can do less harm, so it needs fewer questions. It may leave
 * the sandbox only if a person, or the sandbox's own list, says so. `platform/` does the confining.
 * Lesson 21.
 */
import { riskOfCall } from "../../kernel/call/links.ts";
import type { Link } from "../../kernel/chain.ts";
import type { Answer } from "../../kernel/outcome.ts";
import type { Hearing, Part } from "../../kernel/part.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import { commandOf, isPreApproved, parseCommandPattern, rulesFor } from "../commands/index.ts";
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
      /** Set if nobody has agreed that being confined should spare a command its question. */
      readonly isUntrusted?: boolean;
      /** Why the command could not be undone, if that is so. */
      readonly irreversible?: string;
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
      if (accessOf(kernel, call).sandbox?.isUntrusted)
        return isAllowed(call) && risk === "L3" ? "L2" : risk;
      // Where only reads are allowed, the sandbox makes nothing writable.
      if (onlyReads(kernel, call.session)) return "L1";
      return risk === "L3" ? "L2" : risk;
    },
    lend: ({ session }) => ({ warnOnce: (text: string) => warnOnce(session.root, text) }) as object,
    leastRisk: (tool) => (exampleAccess(tool).sandbox ? "L1" : undefined),
  }),
};

/** For Bridle's own command tool. It reaches its context, but is no part of the public type. */
export interface Warning {
  /** Gives the user a notice, unless this session has had one from the sandbox. */
  warnOnce(text: string): void;
}

const warned = new WeakSet<SessionRecord>();

function warnOnce(session: SessionRecord, text: string): void {
  if (!warned.has(session)) session.tell({ type: "notice", text });
  warned.add(session);
}

const sandboxLink: Link<Hearing> = {
  name: "sandbox",
  answer: (call) => onLeaving(call) ?? onIrreversible(call),
};

function onLeaving(call: Hearing): Answer | undefined {
  const { sandbox } = accessOf(call.kernel, call);
  if (!sandbox || sandbox.confined) return undefined;
  return isPreApproved(call, (sandbox.unconfined ?? []).map(parseCommandPattern))
    ? { verdict: "allow", reason: "it is covered by sandbox.unconfined" }
    : { verdict: "ask", reason: "the command would run outside the sandbox" };
}

/** A confined command that can write runs unasked only because it can be taken back. */
function onIrreversible(call: Hearing): Answer | undefined {
  const { confined, irreversible } = accessOf(call.kernel, call).sandbox ?? {};
  if (!confined || !irreversible || riskOfCall(call) === "L1" || isAllowed(call)) return undefined;
  return { verdict: "ask", reason: `the command could not be undone, because ${irreversible}` };
}

function isAllowed(call: Hearing): boolean {
  const writes = commandOf(call)?.targets.some(({ use }) => use === "write");
  return !writes && isPreApproved(call, rulesFor(call, "allow"));
}
