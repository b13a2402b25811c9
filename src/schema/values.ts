/** Questions about JSON values that JavaScript's own operators answer wrongly. */
import { toWholeWord } from "./words.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === "string");
}

/** Every string in a value, at any depth. The keys of objects are among them. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return isObject(value) ? Object.entries(value).flatMap(textsIn) : [];
}

/** One text for all values that JSON holds equal, whatever the order of their keys. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "undefined";
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}

/** Enough to recognise a value by, and too little to flood a message. */
const QUOTED_LENGTH = 80;

/** A value as a message shows it. */
export function quote(value: unknown): string {
  const text = typeof value === "number" ? String(value) : String(JSON.stringify(value));
  return text.length > QUOTED_LENGTH ? `${toWholeWord(text.slice(0, QUOTED_LENGTH))}…` : text;
}

/** What a value is, in words: `the string "several"`, `an array`. */
export function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "object") return Array.isArray(value) ? "an array" : "an object";
  return `the ${typeof value} ${quote(value)}`;
}

/** Sets a key as data, even when it is `__proto__`. */
export function setOwn(target: object, key: string | number, value: unknown): void {
  const asAssigned = { enumerable: true, writable: true, configurable: true };
  if (key in target) Object.defineProperty(target, key, { value, ...asAssigned });
  else (target as JsonObject)[key] = value;
}

/** Whether it is an object literal, from this realm or another. */
export function isPlain(value: unknown): value is JsonObject {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A deep copy. An instance of any other class is shared, because a copy would lose its methods. */
export function copyOf(value: unknown): unknown {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(copyOf);
  if (value instanceof URL) return new URL(value.href);
  if (!isPlain(value)) {
    return [Date, Map, Set].some((type) => value instanceof type) ? structuredClone(value) : value;
  }
  const copy = {};
  for (const key of Object.keys(value)) setOwn(copy, key, copyOf(value[key]));
  return copy;
}

/** The fields that are not `undefined`, with the methods and getters of an instance's class. */
export function withValues(object: object): JsonObject {
  const fields: JsonObject = {};
  for (let own = object; Object.getPrototypeOf(own) || own === object; ) {
    for (const key of Object.getOwnPropertyNames(own)) {
      const value = key === "constructor" ? undefined : fieldOf(object, key);
      if (value !== undefined) setOwn(fields, key, value);
    }
    own = Object.getPrototypeOf(own) ?? Object.prototype;
  }
  return fields;
}

/** A getter of someone else's class may throw until its object is ready. */
function fieldOf(object: object, key: string): unknown {
  try {
    return Reflect.get(object, key);
  } catch {
    return undefined;
  }
}

/** The source of a regular expression that matches just this text. */
export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
