/**
 * Mends the mistakes that have only one possible meaning, and lists each repair. A refusal costs a
 * turn, but a wrong guess runs a call that nobody proposed: cut-off JSON is never completed.
 */
import { formatPath, type Issue, valueAt } from "../../schema/check.ts";
import { canonical, describe, isObject, type JsonObject, setOwn } from "../../schema/values.ts";
import { JsonError, JsonReader, MAX_DEPTH, type Slip } from "./json-reader.ts";

const SLIPS: readonly Slip[] = ["trailing comma", "Python literals"];

/** Reads the one value that a model meant by `text`, adding to `repairs`. Throws `JsonError`. */
export function readJson(text: string, repairs: string[]): unknown {
  const plain = readIfPlain(text);
  if (plain !== undefined) return plain;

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

/** The same, for a call that has had its outcome. Gives nothing if they cannot be read. */
export function argumentsIfReadable(text: string): JsonObject | undefined {
  try {
    return readArguments(text, []);
  } catch {
    return undefined;
  }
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
  try {
    // "(5)" is a number to Python and a debt to an accountant.
    return text.trimStart().startsWith("(") ? undefined : new JsonReader(text, SLIPS).whole();
  } catch {
    return undefined;
  }
}

function typesOf(value: unknown): string[] {
  if (Array.isArray(value)) return ["array"];
  if (Number.isInteger(value)) return ["integer", "number"];
  return value === undefined || value === null || typeof value === "string" ? [] : [typeof value];
}

/**
 * The usual case, at the engine's speed. `JSON.parse` quietly rounds large integers and drops the
 * first of two equal keys, so its answer is taken only when neither can have happened.
 */
function readIfPlain(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    let colons = 0;
    for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) colons++;
    return countKeys(value, 0) === colons ? value : undefined;
  } catch {
    return undefined;
  }
}

/** NaN, which equals nothing, if the value is too deep or holds a number that may be inexact. */
function countKeys(value: unknown, depth: number): number {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? Number.NaN : 0;
  if (typeof value !== "object" || value === null) return 0;
  if (depth >= MAX_DEPTH) return Number.NaN;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item, depth + 1);
  else for (const key in value) count += 1 + countKeys((value as JsonObject)[key], depth + 1);
  return count;
}
