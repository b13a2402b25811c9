/**
 * Chat Completions: the stream. Dozens of servers speak it and no two alike, so each rule here is
 * the most lenient one that cannot misread a correct server.
 */

import type { Turn } from "../../kernel/loop/model.ts";
import type { Block, Usage } from "../../kernel/record/messages.ts";
import { fields, items, jsonIn, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { ThinkTags } from "./think-tags.ts";
import { DONE, finishOf, jsonText, type Stream, usageOf } from "./wire.ts";

interface Draft {
  readonly index: unknown;
  id: string;
  name: string;
  arguments: string;
  native?: JsonObject;
}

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
  const finish = reason && finishOf(reason, onDelta);
  if (!finish) return undefined;

  content.end();
  if (details.length > 0) thoughts.reasoning_details = details;
  const native = Object.keys(thoughts).length > 0 ? thoughts : undefined;
  const { thinking } = content;
  const blocks: Block[] = [
    ...(thinking || native ? [{ type: "thinking", text: thinking, native } as const] : []),
    { type: "text", text: content.text },
    ...calls.filter(isNoEcho).map(({ index: _, ...call }) => ({ type: "call", ...call }) as const),
  ];
  return { blocks, finish, usage };
}

function addFragment(calls: Draft[], fragment: JsonObject): void {
  const { name, arguments: piece } = fields(fragment.function);
  const id = text(fragment.id);
  const index = fragment.index ?? undefined;
  const inPlace = calls.filter((known) => index === undefined || index === known.index);
  let call = inPlace.findLast((known) => isContinuedBy(known, id, text(name)));
  // Some servers change the id on every fragment. What cannot begin a call continues the last one.
  const last = inPlace.at(-1);
  const isMidway = last && name === last.name && /^\s*[^\s{]/.test(jsonText(piece));
  if (!call && (!name || !last?.name || (isMidway && !isWhole(last)))) call = last;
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

/** An index may be missing or always 0, and an id empty or repeated. Only a difference tells. */
function isContinuedBy(call: Draft, id: string, name: string): boolean {
  if (id && call.id && id !== call.id) return false;
  if (name && call.name && name !== call.name) return false;
  // With nothing else to go by, a name that comes after whole arguments begins another call.
  return !(!id && name && call.name && isWhole(call));
}

function isWhole({ arguments: json }: Draft): boolean {
  return /["}]$/.test(json.trimEnd().slice(-1)) && jsonIn(json) !== undefined;
}

/** A last fragment that only repeats a name is not a second call. */
function isNoEcho(call: Draft, at: number, calls: readonly Draft[]): boolean {
  const before = calls[at - 1];
  return !!(call.id || call.arguments) || call.name !== before?.name || call.index !== before.index;
}
