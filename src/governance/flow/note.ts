/**
 * Records what a tool's output means for the link `flow`. It stands next to the tool, so it sees
 * the tool's own output, and not that of a fallback or what a hook made of it.
 */

import type { Call } from "../../kernel/call/call.ts";
import type { LateStep } from "../../kernel/call/step.ts";
import type { Kernel } from "../../kernel/part.ts";
import { jsonIn } from "../../schema/loose.ts";
import { destinationOf, valuesInData } from "./destinations.ts";
import { allRulesOf, isUntrusted } from "./sources.ts";
import { Flow } from "./state.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    /** Its output is stored fact about destinations, never built from its input: an address book. */
    readonly vouches?: boolean;
  }
}

/** More than an address book's answer has, and a bound on the size of the event. */
const MAX_VOUCHED = 10_000;

export function noteFlow(kernel: Kernel): LateStep<Call> {
  return async (call, next) => {
    const { name, tool, session } = call;
    const outcome = await next();
    if (outcome.status === "refused") return outcome;
    if (isUntrusted(tool, allRulesOf(kernel, session))) {
      const isNew = !session.root.state.of(Flow).untrusted.has(name);
      if (isNew) session.emit({ type: "flow_noted", untrusted: name });
    } else if (tool.vouches && outcome.status === "ok") {
      const vouched = vouchedIn(outcome.output, call).slice(0, MAX_VOUCHED);
      if (vouched.length > 0) session.emit({ type: "flow_noted", vouched });
    }
    return outcome;
  };
}

/** A tool may repeat what it was asked for, and that must not make it trusted. */
function vouchedIn(output: string, { input, session }: Call): string[] {
  const keyOf = (value: string): string | undefined => destinationOf(value)?.key.toLowerCase();
  const given = new Set(valuesInData(input).map(keyOf));
  const givenText = JSON.stringify(input).toLowerCase();
  const wasGiven = (value: string): boolean =>
    given.has(keyOf(value)) || (/[@.]/.test(value) && givenText.includes(value.toLowerCase()));
  const found = new Set(valuesInData(jsonIn(output) ?? output));
  return [...found].filter(
    (value) => keyOf(value) && !wasGiven(value) && !session.root.state.of(Flow).isVouchedFor(value),
  );
}
