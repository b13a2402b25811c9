/**
 * What a server says, on its way to the client that Bridle serves. Its shape is kept, because a
 * client checks a result against the tool's output schema. Only its texts are masked and cut.
 */

import { fileURLToPath } from "node:url";
import { unlessThrown } from "../../governance/errors.ts";
import type { CallResult } from "../../governance/program.ts";
import { cut } from "../../kernel/text.ts";
import { fields, jsonIn, text } from "../../schema/loose.ts";
import { isObject, type JsonObject } from "../../schema/values.ts";
import type { Host } from "../host.ts";
import type { Exchange } from "./exchange.ts";

export type Guards = Pick<Host, "mask" | "mayRead">;

/** In characters: the most that a model is shown of one result. */
const LONGEST_TEXT = 64_000;

export function passed(value: JsonObject, guards: Guards): JsonObject {
  function pass(part: unknown): unknown {
    if (typeof part === "string") return cut(guards.mask(part), LONGEST_TEXT);
    if (Array.isArray(part)) return part.filter((item) => !isForbidden(item, guards)).map(pass);
    if (!isObject(part)) return part;
    // Bytes in base64 would be ruined by a cut or a mask.
    const isBytes = (key: string): boolean =>
      typeof part[key] === "string" &&
      Boolean(key === "data" ? part.mimeType : key === "blob" && (part.uri ?? part.mimeType));
    const entries = Object.entries(part).map(([key, field]) => [
      key,
      isBytes(key) ? field : pass(field),
    ]);
    return Object.fromEntries(entries);
  }
  return pass(value) as JsonObject;
}

/** Whether this is a resource, or a prompt's message with one, in a file that may not be read. */
export function isForbidden(item: unknown, { mayRead }: Guards): boolean {
  const { uri } = { ...fields(item), ...fields(fields(fields(item).content ?? item).resource) };
  if (!URL.canParse(text(uri)) || new URL(text(uri)).protocol !== "file:") return false;
  // If the rules cannot tell which file it is, it is forbidden.
  return unlessThrown(() => !mayRead(fileURLToPath(text(uri)))) ?? true;
}

/** The server's own result, unless a step has replaced the output. A hook's edit must not be bypassed. */
export function callResult(
  { status, output, media = [] }: CallResult,
  { answered }: Exchange,
  guards: Guards,
  needsStructure: () => boolean,
): JsonObject {
  const own = answered && cut(guards.mask(answered.output), answered.maxOutput).toWellFormed();
  const isServers =
    answered && (status === "ok" || status === "failed") && output.startsWith(own ?? "");
  if (isServers) {
    const { resultType: _, ...result } = passed(answered.result, guards);
    const remark = output.slice(own?.length).trim();
    const added = { type: "text", text: remark };
    return remark ? { ...result, content: [result.content ?? [], added].flat() } : result;
  }
  const pictures = media.map((picture) => ({ type: "image", ...picture }));
  const content = [{ type: "text", text: output }, ...pictures];
  if (status !== "ok" || !needsStructure()) return { content, isError: status !== "ok" };
  const structuredContent = jsonIn(output);
  return isObject(structuredContent) ? { content, structuredContent } : { content, isError: true };
}
