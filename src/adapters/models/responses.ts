/** OpenAI's Responses format. Nothing is stored on the server: each request carries it all. */

import type { ModelInput, Turn } from "../../kernel/loop/model.ts";
import type { Media } from "../../kernel/outcome.ts";
import type { Block, Finish, Message } from "../../kernel/record/messages.ts";
import { fields, items, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { bearer, dataUrl, finishOf, jsonText, type Stream, usageOf, type Wire } from "./wire.ts";

export const responses: Wire = {
  path: "/responses",
  headers: bearer,
  read,
  body: ({ system, messages, tools }, { id, maxOutputTokens }) => ({
    model: id,
    stream: true,
    store: false,
    max_output_tokens: maxOutputTokens,
    instructions: system || undefined,
    input: messages.flatMap(inputOf),
    tools: tools.length === 0 ? undefined : tools.map(functionOf),
  }),
};

/** Strict mode takes only a subset of JSON Schema, and the gate checks the whole. */
function functionOf({ name, description, inputSchema }: ModelInput["tools"][number]): JsonObject {
  return { type: "function", name, description, parameters: inputSchema, strict: false };
}

function inputOf(message: Message): JsonObject[] {
  if (message.role === "results") {
    return message.results.map(({ callId, output, media }) => ({
      type: "function_call_output",
      call_id: callId,
      output: contentOf(output, media),
    }));
  }
  if (message.role !== "assistant") {
    return [{ type: "message", role: "user", content: contentOf(message.text, message.media) }];
  }
  return message.blocks.map((block) => {
    if (block.type === "thinking") return fields(block.native);
    if (block.type === "text") {
      return { type: "message", role: "assistant", content: block.text, ...fields(block.native) };
    }
    return {
      type: "function_call",
      call_id: block.id,
      name: block.name,
      arguments: block.arguments,
    };
  });
}

function contentOf(text: string, media: readonly Media[] = []): string | JsonObject[] {
  const pictures = media.map((each) => ({
    type: "input_image",
    image_url: dataUrl(each),
    detail: "auto",
  }));
  return media.length > 0 ? [{ type: "input_text", text }, ...pictures] : text;
}

const DELTAS = new Map<unknown, "text_delta" | "thinking_delta">([
  ["response.output_text.delta", "text_delta"],
  ["response.refusal.delta", "text_delta"],
  ["response.reasoning_text.delta", "thinking_delta"],
  ["response.reasoning_summary_text.delta", "thinking_delta"],
]);

/** Each item arrives whole when it is done, so the deltas are needed only for display. */
async function read({ events, onDelta }: Stream): Promise<Turn | undefined> {
  const done: JsonObject[] = [];
  let streamed = "";
  for await (const event of events) {
    const type = DELTAS.get(event.type);
    if (type) onDelta({ type, text: text(event.delta) });
    if (type === "text_delta") streamed += text(event.delta);
    if (event.type === "response.output_item.done") done.push(fields(event.item));
    const status = /^response\.(completed|incomplete)$/.exec(text(event.type))?.[1];
    if (!status && event.object !== "response") continue;
    const response = status ? fields(event.response) : event;
    const state = status === "incomplete" ? status : response.status;
    const reason = text(fields(response.incomplete_details).reason ?? state);
    const finish = finishOf(reason, onDelta);
    return finish && turnOf(response, finish, done, streamed);
  }
  return undefined;
}

/** Some servers leave the output out of the final response. What was streamed then fills in. */
function turnOf(
  response: JsonObject,
  ending: Finish,
  done: readonly JsonObject[],
  streamed: string,
): Turn {
  const parts = items(response.output).length > 0 ? items(response.output) : done;
  const blocks = parts.flatMap(blockOf);
  if (!blocks.some(({ type }) => type === "text")) blocks.push({ type: "text", text: streamed });

  const hasCutPart = parts.some(({ status }) => status === "incomplete");
  const finish = ending === "complete" && hasCutPart ? "cut" : ending;
  const usage = fields(response.usage);
  return { blocks, finish, usage: usageOf([usage.input_tokens], usage.output_tokens) };
}

function blockOf(item: JsonObject): Block[] {
  const textIn = (parts: unknown): string =>
    items(parts)
      .map((part) => text(part.text ?? part.refusal))
      .join("");
  if (item.type === "message") {
    const native = item.phase ? { phase: item.phase } : undefined;
    return [{ type: "text", text: textIn(item.content), native }];
  }
  if (item.type === "function_call") {
    const { call_id: id, name, arguments: input } = item;
    return [{ type: "call", id: text(id), name: text(name), arguments: jsonText(input) }];
  }
  if (item.type !== "reasoning") return [];
  // With nothing stored, reasoning can go back only if its encrypted form came with it.
  const { status: _, ...whole } = item;
  const native = item.encrypted_content ? whole : undefined;
  return [{ type: "thinking", text: textIn(item.summary) || textIn(item.content), native }];
}
