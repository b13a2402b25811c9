/** Anthropic's Messages format. */

import type { ModelInput, Turn } from "../../kernel/loop/model.ts";
import type { Media } from "../../kernel/outcome.ts";
import type { Block, Message } from "../../kernel/record/messages.ts";
import { sha256 } from "../../platform/hash.ts";
import { fields, items, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { DONE, finishOf, jsonText, type Stream, usageOf, type Wire } from "./wire.ts";

/** The format demands a cap. This one is for a provider whose row gives none. */
const DEFAULT_MAX_TOKENS = 16_000;
const CACHE = { cache_control: { type: "ephemeral" } };

export const anthropic: Wire = {
  path: "/v1/messages",
  headers({ key = "", isToken }) {
    const isOAuth = key.startsWith("sk-ant-oat");
    return {
      "anthropic-version": "2023-06-01",
      ...(isOAuth && { "anthropic-beta": "oauth-2025-04-20" }),
      ...(isToken || isOAuth ? { authorization: `Bearer ${key}` } : { "x-api-key": key }),
    };
  },
  read,
  body(input, { id, maxOutputTokens = DEFAULT_MAX_TOKENS }) {
    const frame = frameOf(input);
    const messages: { role: string; content: JsonObject[] }[] = [];
    for (const message of input.messages) {
      const role = message.role === "assistant" ? "assistant" : "user";
      if (messages.at(-1)?.role !== role) messages.push({ role, content: [] });
      messages.at(-1)?.content.push(...contentOf(message, frame));
    }
    // A mark finds a cached prefix only 20 blocks back, so the end of the last request gets one too.
    for (const { content } of messages.filter(({ role }) => role === "user").slice(-2)) {
      Object.assign(content.at(-1) ?? {}, CACHE);
    }
    const tools = input.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
    }));
    return {
      model: id,
      max_tokens: maxOutputTokens,
      stream: true,
      messages,
      system: input.system ? [{ type: "text", text: input.system, ...CACHE }] : undefined,
      tools: tools.length > 0 ? tools : undefined,
    };
  },
};

/** A signature on thinking covers the system prompt and the tools, so it is void if they change. */
function frameOf({ system, tools }: ModelInput): string {
  return sha256(JSON.stringify([system, tools])).slice(0, 16);
}

function contentOf(message: Message, frame: string): JsonObject[] {
  if (message.role === "results") {
    const results = message.results.map(({ callId, output, isError, media }) => ({
      type: "tool_result",
      tool_use_id: callId,
      content: media?.length && !isError ? partsOf(output, media) : output,
      ...(isError && { is_error: true }),
    }));
    // An error's content must be text, so its pictures follow the results.
    const loose = message.results.flatMap(({ isError, media = [] }) => (isError ? media : []));
    return [...results, ...partsOf("", loose)];
  }
  if (message.role !== "assistant") return partsOf(message.text, message.media);
  return message.blocks.flatMap((block): JsonObject[] => {
    if (block.type === "text") return [{ type: "text", text: block.text }];
    if (block.type === "call") {
      const input = JSON.parse(block.arguments);
      return [{ type: "tool_use", id: block.id, name: block.name, input }];
    }
    const native = fields(block.native);
    return native.frame === frame ? [fields(native.block)] : [];
  });
}

function partsOf(text: string, media: readonly Media[] = []): JsonObject[] {
  const pictures = media.map(({ mimeType, data }) => ({
    type: "image",
    source: { type: "base64", media_type: mimeType, data },
  }));
  return text ? [{ type: "text", text }, ...pictures] : pictures;
}

/** For each kind of delta, the field that it carries a piece of. */
const PIECES = ["text", "thinking", "signature", "partial_json"];
/** The prompt is counted in three parts. */
const INPUT_COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

async function read({ events, onDelta }: Stream, input: ModelInput): Promise<Turn | undefined> {
  /** By index, since a block may start before the one before it has stopped. */
  const parts = new Map<unknown, JsonObject>();
  const counts: JsonObject = {};
  let reason = "";
  let why = "";
  function show(part: JsonObject): void {
    if (text(part.text)) onDelta({ type: "text_delta", text: text(part.text) });
    if (text(part.thinking)) onDelta({ type: "thinking_delta", text: text(part.thinking) });
  }
  function start(index: unknown, part: JsonObject): void {
    parts.set(index, part);
    show(part);
  }

  for await (const event of events) {
    const delta = fields(event.delta);
    reason = text(delta.stop_reason ?? event.stop_reason) || reason;
    why ||= text(fields(delta.stop_details ?? event.stop_details).explanation);
    // The counts are running totals, to be overwritten and never added.
    for (const [key, count] of Object.entries(fields(event.usage ?? fields(event.message).usage))) {
      counts[key] = count ?? counts[key];
    }
    if (event.type === "content_block_start") start(event.index, fields(event.content_block));
    for (const [index, part] of items(event.content).entries()) start(index, part);

    const part = parts.get(event.index);
    if (event.type === "content_block_delta" && part) {
      for (const key of PIECES) if (key in delta) part[key] = text(part[key]) + text(delta[key]);
      show(delta);
    }
    if (event.type !== "message_stop" && event !== DONE) continue;

    const finish = finishOf(reason, onDelta, why);
    if (!finish) return undefined;
    const blocks = [...parts.values()].flatMap((each) => blockOf(each, input));
    const inputs = INPUT_COUNTS.map((key) => counts[key]);
    const usage = usageOf(inputs, counts.output_tokens);
    return { blocks, finish, usage };
  }
  return undefined;
}

function blockOf(block: JsonObject, input: ModelInput): Block[] {
  if (block.type === "text") return [{ type: "text", text: text(block.text) }];
  if (block.type === "tool_use") {
    const json = text(block.partial_json) || jsonText(block.input ?? {});
    return [{ type: "call", id: text(block.id), name: text(block.name), arguments: json }];
  }
  if (!text(block.type).endsWith("thinking")) return [];
  const native = { block, frame: frameOf(input) };
  return [{ type: "thinking", text: text(block.thinking), native }];
}
