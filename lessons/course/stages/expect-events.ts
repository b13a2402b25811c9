/** What a check can expect of the events that --json prints. */
import { fields, jsonIn } from "../../../src/schema/loose.ts";
import type { JsonObject } from "../../../src/schema/values.ts";
import { type Expectation, listed, printed } from "./expect.ts";
import type { Seen } from "./observe.ts";

export const ran = (tool: string): string => `${tool}: call_proposed call_started call_finished`;
export const refused = (tool: string): string => `${tool}: call_proposed call_finished`;

/** One line for each call, from `ran` or `refused`. */
export function reports(...calls: string[]): Expectation {
  return {
    expected: `These events, with one callId for each line:\n${listed(calls)}`,
    holds: (seen) => listed(eventsByCall(seen)) === listed(calls),
    actual: (seen) => `The events are:\n${listed(eventsByCall(seen))}\n${printed(seen)}`,
  };
}

export function ends(...statuses: string[]): Expectation {
  const found = ({ output }: Seen): string =>
    eventsOf(output)
      .filter(({ type }) => type === "call_finished")
      .map(({ status }) => String(status))
      .join(", ");
  return {
    expected: `The call_finished events have these statuses: ${statuses.join(", ")}`,
    holds: (seen) => found(seen) === statuses.join(", "),
    actual: (seen) => `They have: ${found(seen)}\n${printed(seen)}`,
  };
}

/** Bridle makes a callId of its own, and prints the model's id as `wireId`. */
export function hasIds(...ids: string[]): Expectation {
  return {
    expected: `The model's calls have its own ids as callId: ${ids.join(", ")}`,
    holds: ({ output }) =>
      ids.every(
        (id) =>
          output.includes(`"wireId":"${id}"`) ||
          eventsOf(output).some(({ callId }) => callId === id),
      ),
    actual: printed,
  };
}

export function eventsOf(output: string): JsonObject[] {
  // A prompt such as "> " may stand before the JSON.
  const objects = (output.match(/\{.*\}/g) ?? []).map((json) => fields(jsonIn(json)));
  return objects.filter(({ type }) => /^call_(proposed|started|finished)$/.test(String(type)));
}

function eventsByCall({ output }: Seen): string[] {
  const byId = new Map<unknown, string>();
  for (const { type, callId, tool } of eventsOf(output)) {
    const line = byId.get(callId) ?? `${tool}:`;
    const remark = line.startsWith(`${tool}:`) ? "" : ` (its tool is ${tool})`;
    byId.set(callId, `${line} ${type}${remark}${callId === undefined ? " (no callId)" : ""}`);
  }
  return [...byId.values()];
}
