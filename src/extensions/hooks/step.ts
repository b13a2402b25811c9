/**
 * Hooks as one step of the pipeline. It stands before the permission chain, so a hook can stop a
 * call, question it or rewrite it, and whatever it lets through must still pass every rule.
 */
import { type Outcome, refused } from "../../kernel/outcome.ts";
import type { Call, Step, Verdict } from "../../kernel/pipeline.ts";
import { text } from "../../models/wire.ts";
import { canonical, isObject, type JsonObject } from "../../schema/values.ts";
import type { Reply } from "./handlers.ts";

/** Runs the hooks of an event side by side. A hook's failure comes back as a reply. */
export type Fire = (
  event: "PreToolUse" | "PostToolUse",
  call: Call,
  more?: JsonObject,
) => Promise<Reply[]>;

export function hookStep(fire: Fire): Step {
  return async (call, next) => {
    const replies = await fire("PreToolUse", call);
    const verdicts = [call.verdict, ...replies.map(verdictIn)];
    const [verdict] = ["deny", "ask", "allow"].flatMap((kind) =>
      verdicts.filter((each) => each?.verdict === kind),
    );
    if (verdict?.verdict === "deny")
      return refused("denied", `${call.name} was denied by a hook: ${verdict.reason}`);

    const rewrites = replies.map(({ updatedInput }) => updatedInput).filter(isObject);
    if (new Set(rewrites.map(canonical)).size > 1) {
      return refused(
        "denied",
        `${call.name} was denied, because two hooks rewrote it differently.`,
      );
    }
    const passed = { ...call, input: rewrites[0] ?? call.input, verdict };
    const outcome = await next(passed);
    if (outcome.status === "refused" || outcome.status === "waiting") return outcome;
    return amended(outcome, [
      ...replies,
      ...(await fire("PostToolUse", passed, { tool_response: outcome.output })),
    ]);
  };
}

function verdictIn(reply: Reply): Verdict | undefined {
  const { permissionDecision: decision = reply.decision } = reply;
  const reason =
    text(reply.permissionDecisionReason ?? reply.reason ?? reply.stopReason) || "it gave no reason";
  if (reply.continue === false || reply.decision === "block")
    return { step: "hooks", verdict: "deny", reason };
  if (decision === undefined || decision === null) return undefined;
  if (decision === "allow" || decision === "approve")
    return { step: "hooks", verdict: "allow", reason };
  // A word that we do not know is no yes.
  return {
    step: "hooks",
    verdict: decision === "ask" || decision === "defer" ? "ask" : "deny",
    reason,
  };
}

/** The tool has run, so a hook can now only change what the model is told. */
function amended(outcome: Outcome, replies: readonly Reply[]): Outcome {
  const replaced = replies.findLast(
    (reply) => reply.updatedToolOutput !== undefined,
  )?.updatedToolOutput;
  const output =
    replaced === undefined ? outcome.output : text(replaced) || JSON.stringify(replaced);
  const remarks = replies.flatMap((reply) => [
    reply.decision === "block" && reply.reason,
    reply.additionalContext,
  ]);
  return {
    ...outcome,
    output: [
      output,
      ...remarks
        .map(text)
        .filter(Boolean)
        .map((remark) => `[hook: ${remark}]`),
    ].join("\n"),
  };
}
