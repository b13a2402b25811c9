/** What a check can expect. None of it depends on a learner's wording, beyond what a page states. */
import { fields, items, jsonIn } from "../../../src/schema/loose.ts";
import type { JsonObject } from "../../../src/schema/values.ts";
import type { Seen } from "./observe.ts";

export interface Expectation {
  readonly expected: string;
  holds(seen: Seen): boolean;
  actual(seen: Seen): string;
}

const listed = (lines: readonly string[]): string => lines.join("\n") || "(none)";
const printed = ({ output }: Seen): string => `The output is:\n${output.trim() || "(nothing)"}`;
const lastRequest = ({ exchanges }: Seen): JsonObject => exchanges.at(-1)?.request ?? {};
const messagesOf = (seen: Seen): JsonObject[] => items(lastRequest(seen).messages);

/** Every check expects these two first. */
export const ALWAYS: Expectation[] = [
  {
    expected: "The model's server accepts every request.",
    holds: ({ exchanges }) => exchanges.every(({ problem }) => !problem),
    actual({ exchanges }) {
      const { problem, request } = exchanges.find((each) => each.problem) ?? {};
      return `${problem}\n${showMessages(items(request?.messages))}`;
    },
  },
  {
    expected: "The program ends with exit code 0 when its input ends.",
    holds: ({ trouble }) => !trouble,
    actual: (seen) => `${seen.trouble}\n${printed(seen)}`,
  },
];

export function prints(text: string): Expectation {
  return {
    expected: `The output contains: ${text}`,
    holds: ({ output }) => output.includes(text),
    actual: printed,
  };
}

/** Exactly these calls of the shop ran, in any order. */
export function runs(...calls: string[]): Expectation {
  const sorted = (each: readonly string[]): string => listed(each.toSorted()).replaceAll(" ", "");
  return {
    expected: calls.length > 0 ? `Only these calls run:\n${listed(calls)}` : "No shop tool runs.",
    holds: ({ ran }) => sorted(ran) === sorted(calls),
    actual: (seen) => `These calls ran:\n${listed(seen.ran)}\n${printed(seen)}`,
  };
}

export function asksModel(times: number): Expectation {
  return {
    expected: `The model gets ${times} requests.`,
    holds: ({ exchanges }) => exchanges.length === times,
    actual: (seen) => `It got ${seen.exchanges.length}.\n${printed(seen)}`,
  };
}

export function offers(name: string, argument: string): Expectation {
  const offered = (seen: Seen): JsonObject[] => items(lastRequest(seen).tools);
  return {
    expected: `The request's "tools" has ${name}, with its schema as "function.parameters".`,
    holds: (seen) =>
      offered(seen)
        .map((tool) => fields(tool.function))
        .some((tool) => tool.name === name && fields(fields(tool.parameters).properties)[argument]),
    actual: (seen) => `It has:\n${listed(offered(seen).map((tool) => JSON.stringify(tool)))}`,
  };
}

/** The last request has this many results. */
export function remembers(count: number): Expectation {
  return {
    expected: `In the last request, the number of messages with the role "tool" is ${count}.`,
    holds: (seen) =>
      seen.exchanges.length > 0 &&
      messagesOf(seen).filter(({ role }) => role === "tool").length === count,
    actual: (seen) => showMessages(messagesOf(seen)),
  };
}

/** About the result of the model's call with this number, as the last request has it. */
export function result(call: number, what: string, test: (text: string) => boolean): Expectation {
  const id = `call_${call}`;
  const textOf = (seen: Seen): unknown =>
    messagesOf(seen).find((message) => message.tool_call_id === id)?.content;
  return {
    expected: `The result of ${id} that the model gets ${what}.`,
    holds: (seen) => textOf(seen) !== undefined && test(String(textOf(seen))),
    actual(seen) {
      if (textOf(seen) !== undefined) return `The result is: ${textOf(seen)}`;
      return `It got no such result.\n${showMessages(messagesOf(seen))}\n${printed(seen)}`;
    },
  };
}

export function tells(call: number, word: string): Expectation {
  return result(call, `contains "${word}"`, (text) => text.includes(word));
}

/** One list for each call: its tool, and then the type of each event, or the status for the last. */
export function reports(...calls: string[]): Expectation {
  return {
    expected: `These events, with one callId for each line:\n${listed(calls)}`,
    holds: (seen) => listed(eventsByCall(seen)) === listed(calls),
    actual: (seen) => `The events are:\n${listed(eventsByCall(seen))}\n${printed(seen)}`,
  };
}

function eventsByCall({ output }: Seen): string[] {
  const byId = new Map<unknown, string>();
  // A prompt such as "> " may stand before the JSON.
  for (const json of output.match(/\{.*\}/g) ?? []) {
    const { type, callId, tool, status } = fields(jsonIn(json));
    if (!/^call_(proposed|started|finished)$/.test(String(type))) continue;
    const word = type === "call_finished" ? `${type} (${status})` : type;
    byId.set(callId, `${byId.get(callId) ?? `${tool}:`} ${word}`);
  }
  return [...byId.values()];
}

function showMessages(messages: JsonObject[]): string {
  const shown = messages.filter(({ role }) => role !== "system");
  return `The messages are:\n${listed(shown.map((message) => JSON.stringify(message)))}`;
}
