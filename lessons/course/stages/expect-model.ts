/** What a check can expect of the requests that the model gets. */
import { isDeepStrictEqual } from "node:util";
import { fields, items, jsonIn } from "../../../src/schema/loose.ts";
import type { JsonObject } from "../../../src/schema/values.ts";
import { type Expectation, listed, printed } from "./expect.ts";
import type { Seen } from "./observe.ts";

const OFFERED = [
  "echo",
  "get_order",
  "set_stock",
  "refund",
  "close_shop",
  "call_bank",
  "skip_time",
  "pay_supplier",
];

const lastRequest = ({ exchanges }: Seen): JsonObject => exchanges.at(-1)?.request ?? {};
const messagesOf = (seen: Seen): JsonObject[] => items(lastRequest(seen).messages);
const withRole = (seen: Seen, role: string): JsonObject[] =>
  messagesOf(seen).filter((message) => message.role === role);
const conversation = (seen: Seen): string => `${showMessages(messagesOf(seen))}\n${printed(seen)}`;

export const isAccepted: Expectation = {
  expected: "The model's server accepts every request.",
  holds: ({ exchanges }) => exchanges.every(({ problem }) => !problem),
  actual({ exchanges }) {
    const { problem, request } = exchanges.find((each) => each.problem) ?? {};
    return `${problem?.text}\n${showMessages(items(request?.messages))}`;
  },
};

export function asksModel(times: number): Expectation {
  return {
    expected: `The model gets ${times} requests.`,
    holds: ({ exchanges }) => exchanges.length === times,
    actual: (seen) => `It got ${seen.exchanges.length}.\n${printed(seen)}`,
  };
}

export function namesModel(name: string): Expectation {
  return {
    expected: `The request's "model" is "${name}".`,
    holds: (seen) => lastRequest(seen).model === name,
    actual: (seen) => `It is ${JSON.stringify(lastRequest(seen).model)}.`,
  };
}

export const offersShop: Expectation = {
  expected: `Each request's "tools" has echo and every tool of the shop, like this:\n{"type":"function","function":{"name":…,"description":…,"parameters":…}}`,
  holds: ({ exchanges }) => exchanges.every(({ request }) => hasShop(request)),
  actual({ exchanges }) {
    const { request } = exchanges.find((each) => !hasShop(each.request)) ?? {};
    return `One has:\n${listed(items(request?.tools).map((tool) => JSON.stringify(tool)))}`;
  },
};

/** A typed call may join the conversation as a message from the user, so those are left out. */
export function hasPrompts(...prompts: string[]): Expectation {
  const isTypedCall = (text: string): boolean => text.includes("call_bank") || text.includes("EUR");
  const found = (seen: Seen): string[] =>
    withRole(seen, "user").map(({ content }) => String(content));
  return {
    expected: `The last request has these prompts, with the role "user":\n${listed(prompts)}`,
    holds: (seen) =>
      isDeepStrictEqual(
        found(seen).filter((text) => !isTypedCall(text)),
        prompts,
      ),
    actual: conversation,
  };
}

export const keepsReplies: Expectation = {
  expected: "The last request has each earlier message of the model, with its text and its calls.",
  holds(seen) {
    const kept = withRole(seen, "assistant").map(essenceOf);
    return seen.replies
      .slice(0, -1)
      .every((reply) => kept.filter((each) => each === essenceOf(reply)).length === 1);
  },
  actual: conversation,
};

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
      return `It got no such result.\n${conversation(seen)}`;
    },
  };
}

export function tells(call: number, word: string): Expectation {
  return result(call, `contains "${word}"`, (text) => text.includes(word));
}

function hasShop(request: JsonObject): boolean {
  const offered = items(request.tools)
    .filter(({ type }) => type === "function")
    .map((tool) => fields(tool.function));
  const named = (name: string): JsonObject => offered.find((tool) => tool.name === name) ?? {};
  const { description, parameters } = named("get_order");
  const { properties, required } = fields(parameters);
  const isWhole = Boolean(description && fields(properties).order && required);
  return isWhole && OFFERED.every((name) => named(name).name);
}

/** The spacing of the arguments does not matter, and neither does "" for null. */
function essenceOf({ content, tool_calls: calls }: JsonObject): string {
  const proposed = items(calls).map(({ id, type, function: called }) => {
    const { name, arguments: input } = fields(called);
    return [id, type, name, jsonIn(String(input))];
  });
  return JSON.stringify([content ?? "", proposed]);
}

function showMessages(messages: JsonObject[]): string {
  const shown = messages.filter(({ role }) => role !== "system");
  return `The messages are:\n${listed(shown.map((message) => JSON.stringify(message)))}`;
}
