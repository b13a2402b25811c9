/** Chat Completions, the format that most servers speak: the request. */

import { fields } from "../schema/loose.ts";
import type { JsonObject } from "../schema/values.ts";
import { type AssistantMessage, callsOf, type Message, textOf } from "../session/messages.ts";
import { ChatReader } from "./chat-reader.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Wire } from "./wire.ts";

export const chat: Wire = {
  path: "/chat/completions",
  headers: bearer,
  reader: (onDelta) => new ChatReader(onDelta),
  body({ system, messages, tools }, endpoint) {
    const converted = messages.flatMap((each, index) =>
      convert(each, messages[index - 1], endpoint),
    );
    if (system) converted.unshift({ role: "system", content: system });
    const functions = tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    }));
    return {
      model: endpoint.id,
      stream: true,
      stream_options: endpoint.strict ? undefined : { include_usage: true },
      [endpoint.capField ?? "max_tokens"]: endpoint.maxOutputTokens,
      messages: joinUsers(converted),
      tools: functions.length > 0 ? functions : undefined,
    };
  },
};

export function bearer({ key }: Endpoint): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

function convert(
  message: Message,
  previous: Message | undefined,
  endpoint: Endpoint,
): JsonObject[] {
  if (message.role === "assistant") return [assistant(message, endpoint)];
  if (message.role === "results") {
    return message.results.map(({ callId, output }) => ({
      role: "tool",
      tool_call_id: callId,
      content: output,
    }));
  }
  const needsBridge = endpoint.strict && previous?.role === "results";
  return [
    ...(needsBridge ? [{ role: "assistant", content: "Noted." }] : []),
    { role: "user", content: message.text },
  ];
}

function assistant(
  { blocks }: AssistantMessage,
  { reasoning, foreignSignature }: Endpoint,
): JsonObject {
  const signature = foreignSignature && {
    extra_content: { google: { thought_signature: foreignSignature } },
  };
  const calls = callsOf(blocks).map(({ id, name, arguments: text, native }, index) => ({
    id,
    type: "function",
    function: { name, arguments: text },
    ...fields(native ?? (index === 0 && signature)),
  }));
  return {
    role: "assistant",
    content: textOf(blocks) || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    ...(reasoning === "always" && calls.length > 0 && { reasoning_content: "" }),
    ...(reasoning !== "never" && fields(blocks.find(({ type }) => type === "thinking")?.native)),
  };
}

/** Many chat templates insist that the user and the assistant take turns. */
function joinUsers(messages: readonly JsonObject[]): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === "user" && message.role === "user") last.content += `\n\n${message.content}`;
    else joined.push(message);
  }
  return joined;
}
