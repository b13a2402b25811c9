/**
 * Chat Completions: the stream. Dozens of servers speak it and no two alike, so each rule here is
 * the most lenient one that cannot misread a correct server.
 */

import type { Turn } from "../loop/model.ts";
import { fields, items, text } from "../schema/loose.ts";
import type { JsonObject } from "../schema/values.ts";
import type { Block, Usage } from "../session/messages.ts";
import { ThinkTags } from "./think-tags.ts";
import { DONE, jsonText, type Stream, throwIfOverflowed, usageOf } from "./wire.ts";

interface Draft {
  readonly index: unknown;
  id: string;
  name: string;
  arguments: string;
  native?: JsonObject;
}

const BROKEN_OFF = ["error", "aborted", "insufficient_system_resource"];

export async function readChat({ events, onDelta }: Stream): Promise<Turn | undefined> {
  const content = new ThinkTags(onDelta);
  const calls: Draft[] = [];
  /** Thinking, under the names of the fields that it came in, which is how it must go back. */
  const thoughts: JsonObject = {};
  const details: JsonObject[] = [];
  let reason = "";
  let usage: Usage | undefined;

  // Usage comes after the finish reason, so this reads to the end of the stream.
  for await (const event of events) {
    if (event === DONE) reason ||= "stop";
    const choice = items(event.choices)[0] ?? {};
    const counts = fields(event.usage ?? choice.usage);
    usage = usageOf([counts.prompt_tokens], counts.completion_tokens) ?? usage;
    reason = text(choice.finish_reason) || reason;

    const delta = fields(choice.delta ?? choice.message);
    // Some servers fill both with the same text.
    const field = ["reasoning_content", "reasoning"].find((name) => text(delta[name]));
    if (field) {
      thoughts[field] = text(thoughts[field]) + text(delta[field]);
      content.think(text(delta[field]));
    }
    for (const detail of items(delta.reasoning_details)) addDetail(details, detail);
    content.push(text(delta.content) + text(delta.refusal));
    for (const part of items(delta.content)) {
      for (const thought of items(part.thinking)) content.think(text(thought.text));
      content.push(text(part.text));
    }
    const legacy = delta.function_call ? [{ function: delta.function_call }] : [];
    for (const fragment of [...items(delta.tool_calls), ...legacy]) addFragment(calls, fragment);
  }
  if (!reason || BROKEN_OFF.includes(reason)) return undefined;
  throwIfOverflowed(reason);

  content.end();
  if (details.length > 0) thoughts.reasoning_details = details;
  const native = Object.keys(thoughts).length > 0 ? thoughts : undefined;
  const { thinking } = content;
  const blocks: Block[] = [
    ...(thinking || native ? [{ type: "thinking", text: thinking, native } as const] : []),
    { type: "text", text: content.text },
    ...calls.map(({ index: _, ...call }) => ({ type: "call", ...call }) as const),
  ];
  return { blocks, finish: finishOf(reason), usage };
}

function addFragment(calls: Draft[], fragment: JsonObject): void {
  const { name, arguments: piece } = fields(fragment.function);
  const id = text(fragment.id);
  const index = fragment.index ?? undefined;
  let call = calls.findLast((known) => isContinuedBy(known, index, id, text(name)));
  if (!call) {
    call = { index, id: "", name: "", arguments: "" };
    calls.push(call);
  }
  call.id ||= id;
  call.name ||= text(name);
  call.arguments += jsonText(piece);
  if (fragment.extra_content) call.native = { extra_content: fragment.extra_content };
}

function addDetail(details: JsonObject[], detail: JsonObject): void {
  const last = details.at(-1);
  if (!last || last.type !== detail.type || last.index !== detail.index || detail.data) {
    details.push(detail);
    return;
  }
  for (const [key, value] of Object.entries(detail)) {
    const isPiece = key === "text" || key === "summary";
    last[key] = isPiece ? text(last[key]) + text(value) : value || last[key];
  }
}

/** Whether there are calls is decided by the calls: servers say "stop" either way. */
function finishOf(reason: string): Turn["finish"] {
  if (reason.endsWith("length")) return "cut";
  return reason === "content_filter" ? "refused" : "complete";
}

/** An index may be missing or always 0, and an id empty or repeated. Only a difference tells. */
function isContinuedBy(call: Draft, index: unknown, id: string, name: string): boolean {
  if (index !== undefined && index !== call.index) return false;
  if (id && call.id && id !== call.id) return false;
  if (name && call.name && name !== call.name) return false;
  // With nothing else to go by, a name that comes after whole arguments begins another call.
  return !(index === undefined && !id && name && call.arguments.trimEnd().endsWith("}"));
}
