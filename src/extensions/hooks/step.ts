/**
 * Hooks as one step of the pipeline. It stands before the permission chain, so a hook can stop a
 * call, question it or rewrite it, and whatever it lets through must still pass every rule.
 */

import type { AddedStep, CallView } from "../../governance/extensions/index.ts";
import { strictest } from "../../kernel/chain.ts";
import { type Outcome, refused, type Verdict } from "../../kernel/outcome.ts";
import { text } from "../../schema/loose.ts";
import { canonical, isObject } from "../../schema/values.ts";
import type { Reply } from "./handlers.ts";

/** Runs the hooks of an event side by side. A hook's failure comes back as a reply. */
export type Fire = (
  event: "PreToolUse" | "PostToolUse",
  call: CallView,
  output?: string,
) => Promise<Reply[]>;

export function hookStep(fire: Fire): AddedStep {
  return async (call, next) => {
    const before = await fire("PreToolUse", call);
    const verdict = strictest(before.map(verdictIn));
    if (verdict?.verdict === "deny") {
      return refused("denied", `${call.name} was denied by a hook: ${verdict.reason}`);
    }
    const rewrites = before.map(({ updatedInput }) => updatedInput).filter(isObject);
    if (new Set(rewrites.map(canonical)).size > 1) {
      const why = "two hooks rewrote it differently";
      return refused("denied", `${call.name} was denied, because ${why}.`);
    }

    const passed = { ...call, input: rewrites[0] ?? call.input, verdict };
    const outcome = await next(passed);
    if (outcome.status === "refused" || outcome.status === "waiting") return outcome;
    const after = await fire("PostToolUse", passed, outcome.output);
    return amended(outcome, [...before, ...after]);
  };
}

const DECISIONS = new Map<unknown, Verdict["verdict"]>([
  ["allow", "allow"],
  ["approve", "allow"],
  ["ask", "ask"],
  ["defer", "ask"],
]);

function verdictIn(reply: Reply): Verdict | undefined {
  const { permissionDecision = reply.decision } = reply;
  const blocks = reply.continue === false || reply.decision === "block";
  const decision = blocks ? "deny" : permissionDecision;
  if (decision === undefined || decision === null) return undefined;
  const reason = text(reply.permissionDecisionReason ?? reply.reason ?? reply.stopReason);
  // A word that we do not know is no yes.
  const verdict = DECISIONS.get(decision) ?? "deny";
  return { step: "hooks", verdict, reason: reason || "it gave no reason" };
}

/** The tool has run, so a hook can now only change what the model is told. */
function amended(outcome: Outcome, replies: readonly Reply[]): Outcome {
  let { output } = outcome;
  let remarks = "";
  for (const { decision, reason, additionalContext, ...reply } of replies) {
    const updated = reply.updatedToolOutput ?? reply.updatedMCPToolOutput ?? undefined;
    if (updated !== undefined) output = text(updated) || JSON.stringify(updated);
    if (decision === "block" && text(reason)) remarks += `\n[hook: ${reason}]`;
    if (text(additionalContext)) remarks += `\n[hook: ${additionalContext}]`;
  }
  return { ...outcome, output: output + remarks };
}
