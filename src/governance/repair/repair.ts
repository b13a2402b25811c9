/** The repairs: of the text that a model wrote, and of a value that has the wrong type. */

import { formatPath, type Issue, valueAt } from "../../schema/check.ts";
import { canonical, describe, isObject, type JsonObject, setOwn } from "../../schema/values.ts";
import { unlessThrown } from "../errors.ts";
import { JsonError, JsonReader, type Slip } from "./json-reader.ts";

const SLIPS: readonly Slip[] = ["trailing comma", "Python literals"];

/** Reads the one value that a model meant by `text`, adding to `repairs`. Throws `JsonError`. */
export function readJson(text: string, repairs: string[]): unknown {
  const trimmed = text.trim();
  const fence = /^```([a-z]\w*)?/i.exec(trimmed)?.[0];
  const isFenced = fence !== undefined && trimmed.length > 6 && trimmed.endsWith("```");
  const reader = new JsonReader(isFenced ? trimmed.slice(fence.length, -3) : text, SLIPS);
  const value = reader.value();
  const once = reader.peek() === "{" ? canonical(value) : undefined;
  while (reader.peek() === "{") {
    if (canonical(reader.value()) !== once) {
      throw new JsonError("two different objects are glued together; make two calls", 0);
    }
  }
  if (reader.peek() !== "") reader.fail("there is more text after the JSON");

  if (isFenced) repairs.push("code fence");
  if (once !== undefined) repairs.push("the same object twice");
  repairs.push(...reader.slips);
  return value;
}

/** Reads a call's arguments, which must come to one object. Throws `JsonError`. */
export function readArguments(text: string, repairs: string[]): JsonObject {
  if (text.trim() === "") {
    repairs.push("empty text for no arguments");
    return {};
  }
  const value = readJson(text, repairs);
  if (isObject(value)) return value;
  if (typeof value === "string" && /^\s*["{]/.test(value)) {
    repairs.push("double encoding");
    return readArguments(value, repairs);
  }
  throw new JsonError(`they are ${describe(value)}`, 0);
}

/** The same, for a call that has had its outcome. Returns `undefined` if they cannot be read. */
export function argumentsIfReadable(text: string): JsonObject | undefined {
  return unlessThrown(() => readArguments(text, []));
}

/**
 * Mends in `input` what an issue complains of, if that is certain, and names the repair. Starting
 * from issues means that the schema decides: "20" becomes 20 only where a string will not do.
 */
export function mend(
  input: JsonObject,
  issue: Issue,
  required: readonly unknown[],
): string | undefined {
  const key = issue.path.at(-1);
  const holder = valueAt(input, issue.path.slice(0, -1));
  if (key === undefined || typeof holder !== "object" || holder === null) return undefined;
  const value = (holder as JsonObject)[key];

  if (value === null && holder === input && !required.includes(key)) {
    delete input[key];
    return `null for the optional "${key}"`;
  }
  if (typeof value !== "string") return undefined;
  const decoded = decode(value);
  const types = typesOf(decoded);
  const isChoice = issue.keyword === "enum" || issue.keyword === "const";
  const isWanted = (name: string): boolean | undefined =>
    issue.expected?.includes(isChoice ? decoded : name);
  const type = isChoice || issue.keyword === "type" ? types.find(isWanted) : undefined;
  if (!type) return undefined;
  setOwn(holder, key, decoded);
  return `${type} sent as a string in "${formatPath(issue.path)}"`;
}

function decode(text: string): unknown {
  // "(5)" is ambiguous: it is 5 in Python and -5 in accounting.
  if (text.trimStart().startsWith("(")) return undefined;
  return unlessThrown(() => new JsonReader(text, SLIPS).whole());
}

function typesOf(value: unknown): string[] {
  if (Array.isArray(value)) return ["array"];
  if (Number.isInteger(value)) return ["integer", "number"];
  return value === undefined || value === null || typeof value === "string" ? [] : [typeof value];
}
