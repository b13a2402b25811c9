/**
 * Lets another tool answer for one that is down. The fallback is a call of its own and takes the
 * whole pipeline, so it has no more rights than any other call. Lesson 9.
 */
import { type Call, givenInput, lifeOf, propose } from "../../kernel/call/call.ts";
import { judgeAgain } from "../../kernel/call/judge.ts";
import type { Step } from "../../kernel/call/step.ts";
import { isBreakdown, type Outcome, saysNotRun } from "../../kernel/outcome.ts";
import type { Kernel, Part } from "../../kernel/part.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Tool } from "../../kernel/tool.ts";
import type {} from "../program.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    /** The name of a tool that takes the same input and may run if this one is down. */
    readonly fallback?: string;
  }
}
declare module "../../kernel/record/events.ts" {
  interface Proposers {
    fallback: true;
  }
}

export const fallback: Part = {
  name: "fallback",
  declares: { tool: { fallback: { type: "string" } } },
  start: (kernel) => ({
    attempt: fallBack(kernel),
    ready: () => checkFallbacks(kernel.tools.list()),
  }),
};

function fallBack(kernel: Kernel): Step<Call> {
  return async (call, next) => {
    const { name, tool, session, signal } = call;
    // A step may pass a call on twice, and the first pass may have had its effect.
    const hadEffect = lifeOf(call)?.start?.idempotent === false;
    if (!tool.fallback || call.outer || hadEffect) return next(call);
    const first = await next(call);
    if (!mayFallBack(call, first)) return first;

    // The fallback does this call's work, so this call must still be allowed too.
    const inner = propose(session, tool.fallback, givenInput(call), "fallback");
    const second = await judgeAgain(kernel, call, () =>
      kernel.govern({ ...inner, parent: call.id, outer: call, signal }),
    );
    if (saysNotRun(second)) {
      const output = `${first.output} Its fallback did not run either: ${second.output}`;
      return { ...first, output };
    }
    const remark = `[${tool.fallback} stood in for ${name}. ${first.output}]`;
    return { ...second, output: `${remark}\n${second.output}` };
  };
}

/** If the first tool may have had its effect, a second must not have it again. */
function mayFallBack({ tool }: Call, outcome: Outcome): boolean {
  if (outcome.code === "unavailable" || outcome.code === "rate_limited") {
    return outcome.status === "refused";
  }
  return isBreakdown(outcome) && tool.idempotent === true;
}

/** Throws if a fallback names no tool, which would otherwise show only on the day it is needed. */
function checkFallbacks(tools: readonly Tool[]): void {
  const names = tools.map((tool) => tool.name);
  for (const { name, fallback } of tools) {
    if (fallback === undefined || names.includes(fallback)) continue;
    const hint = didYouMean(fallback, names);
    throw new Error(`The fallback of "${name}" is "${fallback}", which is no tool.${hint}`);
  }
}
