/** Tells a sentence from a call that was typed wrongly, and says how to type that call. */

import { type Line, parseLine } from "../kernel/input.ts";
import { suggest } from "../kernel/suggest.ts";
import type { Tool } from "../kernel/tool.ts";
import { exampleOf, signatureOf } from "../schema/signature.ts";
import type { JsonObject } from "../schema/values.ts";
import type { Harness } from "../session/assemble.ts";
import { withSlash } from "./terminal/input-method.ts";

/** What an input method for Chinese or Japanese puts in place of JSON's punctuation. */
const FULL_WIDTH = /[｛｝＂＇“”‘’「」：，]/;

export function meaningOf(typed: string, { model, tools }: Harness): Line {
  const text = typed.trim().includes("\n") ? typed : withSlash(typed);
  const isTool = (name: string): boolean => tools.get(name) !== undefined;
  const prompt: Line = { kind: "prompt", text: text.trim() };
  // Pasted text may start with anything, and none of it may run as a call or a command.
  if (prompt.text.includes("\n")) return prompt;
  if (/^help$/i.test(prompt.text) && !isTool("help")) return parseLine("/help");

  const [, name, rest = ""] = /^([\w.-]+)\s*(｛.*)/.exec(prompt.text) ?? [];
  const line: Line = name
    ? { kind: "call", name, arguments: rest }
    : parseLine(text, model && isTool);
  if (!model || line.kind !== "call" || isTool(line.name)) return line;
  const names = tools.list().map((tool) => tool.name);
  return suggest(line.name, names).length > 0 ? line : prompt;
}

/** With no model every line is a call. This tells one that was surely not meant as a call. */
export function isSentence(line: Line & { kind: "call" }, { tools }: Harness): boolean {
  if (tools.get(line.name) || /^[{｛]/.test(line.arguments)) return false;
  const names = tools.list().map((tool) => tool.name);
  return line.arguments !== "" || suggest(line.name, names).length === 0;
}

/** For arguments that are not JSON. Returns `undefined` if the gate's own message says it all. */
export function typingHint({ name, inputSchema }: Tool, typed: string): string | undefined {
  if (/^[{｛]/.test(typed) && FULL_WIDTH.test(typed)) {
    return 'JSON needs the ASCII characters { } " : and the comma. Switch your input method to English.';
  }
  if (/^[{[]/.test(typed)) return undefined;
  const { required, names } = signatureOf(inputSchema);
  const first = required[0] ?? names[0];
  if (first === undefined) return `Type:\n    ${name}`;
  const example = exampleOf(inputSchema) as JsonObject;
  const isNumber = typeof example[first] === "number" && /^-?\d{1,15}(\.\d+)?$/.test(typed);
  const value = isNumber ? Number(typed) : typed.replace(/^(["'])(.*)\1$/, "$2");
  return `Type:\n    ${name} ${JSON.stringify({ ...example, [first]: value })}`;
}
