/** Reads JSON from a stranger, who may send null for nothing or leave out what they please. */
import { isObject, type JsonObject } from "./values.ts";

export function fields(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function items(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** Returns `undefined` if `source` is not JSON. */
export function jsonIn(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
