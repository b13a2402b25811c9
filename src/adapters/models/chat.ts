/** Chat Completions, the format that most servers speak: the request. */

import type { Media } from "../../kernel/outcome.ts";
import {
  type AssistantMessage,
  callsOf,
  type Message,
  textOf,
} from "../../kernel/record/messages.ts";
import { fields } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { readChat } from "./chat-reader.ts";
import type { Endpoint } from "./endpoint.ts";
import { bearer, dataUrl, type Wire } from "./wire.ts";

export const chat: Wire = {
  path: "/chat/completions",
  headers: bearer,
  read: readChat,
  body({ system, messages, tools }, endpoint) {
    const converted = messages.flatMap((message) => convert(message, endpoint));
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
      messages: takingTurns(converted, endpoint),
      tools: functions.length > 0 ? functions : undefined,
    };
  },
};

function convert(message: Message, endpoint: Endpoint): JsonObject[] {
  if (message.role === "assistant") return [assistant(message, endpoint)];
  if (message.role !== "results") return [user(message.text, message.media)];
  const { results } = message;
  // A tool's message holds only text, so its pictures follow the last result.
  const pictures = results.flatMap(({ callId, media }): JsonObject[] =>
    media?.length ? [user(`Pictures from the result of call ${callId}:`, media)] : [],
  );
  const texts = results.map(({ callId, output }) => ({
    role: "tool",
    tool_call_id: callId,
    content: output,
  }));
  return [...texts, ...pictures];
}

function user(text: string, media: readonly Media[] = []): JsonObject {
  const pictures = media.map((each) => ({ type: "image_url", image_url: { url: dataUrl(each) } }));
  return { role: "user", content: media.length > 0 ? [...partsOf(text), ...pictures] : text };
}

function partsOf(content: unknown): unknown[] {
  return Array.isArray(content) ? content : [{ type: "text", text: content }];
}

function assistant({ blocks }: AssistantMessage, endpoint: Endpoint): JsonObject {
  const { reasoning, foreignSignature } = endpoint;
  const signature = foreignSignature && {
    extra_content: { google: { thought_signature: foreignSignature } },
  };
  const calls = callsOf(blocks).map(({ id, name, arguments: text, native }, index) => ({
    id,
    type: "function",
    function: { name, arguments: text },
    ...fields(native ?? (index === 0 && signature)),
  }));
  const thought = blocks.find((block) => block.type === "thinking");
  const tagged = thought && !thought.native ? `<think>${thought.text}</think>\n\n` : "";
  return {
    role: "assistant",
    content: tagged + textOf(blocks) || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    // The thinking may be another model's, or lost in a compaction. A blank then fills the field.
    ...(reasoning === "always" && { reasoning_content: " " }),
    ...(reasoning !== "never" && fields(thought?.native)),
  };
}

/** Many chat templates insist that the user and the assistant take turns. */
function takingTurns(messages: readonly JsonObject[], { strict }: Endpoint): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    const needsBridge = strict && last?.role === "tool" && message.role === "user";
    if (needsBridge) joined.push({ role: "assistant", content: "Noted." });
    const both = [last?.content, message.content];
    if (last?.role !== "user" || message.role !== "user") joined.push(message);
    else last.content = both.some(Array.isArray) ? both.flatMap(partsOf) : both.join("\n\n");
  }
  return joined;
}
