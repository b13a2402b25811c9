/**
 * What a call would touch. A tool only declares it, so a user's tool is held to the same rules as
 * ours, with no checking code of its own. Each part adds the keys that it judges.
 */
import { type Call, inputOf } from "../../kernel/call/call.ts";
import type { Kernel } from "../../kernel/part.ts";
import type { Tool } from "../../kernel/tool.ts";
import { exampleOf } from "../../schema/signature.ts";
import { type JsonObject, withValues } from "../../schema/values.ts";
import { notAsync, unlessThrown } from "../errors.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    /** What a call would touch, for the rules to judge. */
    access?(input: Input): Access;
  }
}

// biome-ignore lint/suspicious/noEmptyInterface: the parts merge their keys into it
export interface Access {}

/** Throws, and so denies the call, for a key that no installed part judges. */
export function accessOf({ parts }: Kernel, call: Call): Access {
  if (!call.tool.access) return {};
  const access = notAsync("access()", call.tool.access(inputOf(call))) ?? {};
  const known = parts.flatMap(({ declares }) => declares?.access ?? []);
  const stray = Object.keys(withValues(access)).find((key) => !known.includes(key));
  if (stray) throw new Error(`access() gives ${known.join(", ")}, but not "${stray}"`);
  return access;
}

/** What the tool says that a typical call would touch. */
export function exampleAccess(tool: Tool): Access {
  const ask = (): Access | undefined => tool.access?.(exampleOf(tool.inputSchema) as JsonObject);
  return unlessThrown(() => notAsync("access()", ask())) ?? {};
}
