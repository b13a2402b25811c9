/** The pieces from which the schemas of settings are put together. */
import type { JsonObject } from "./values.ts";

/** An object with these properties and no others. */
export function only<const P extends JsonObject>(
  properties: P,
): { type: "object"; properties: P; additionalProperties: false } {
  return { type: "object", properties, additionalProperties: false };
}

export const COUNT = { type: "integer", minimum: 1 };
export const POSITIVE = { type: "number", exclusiveMinimum: 0 };
export const TEXT = { type: "string", minLength: 1 } as const;
export const SWITCH = { type: "boolean" };
export const LIST = { type: "array", items: TEXT } as const;
