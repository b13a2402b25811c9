/** The copy of an event that leaves a session: plain JSON, frozen, and with its secrets masked. */
import { setOwn } from "../schema/values.ts";

/** Also says whether anything was masked. It never throws, whatever a tool or a model handed in. */
export function maskedCopy<T>(
  value: T,
  mask = (text: string): string => text,
): [copy: T, differs: boolean] {
  let differs = false;
  const ancestors: object[] = [];

  function copy(part: unknown): unknown {
    if (typeof part === "string") {
      const masked = mask(part);
      differs ||= masked !== part;
      return masked;
    }
    if (typeof part === "bigint") return String(part);
    if (typeof part !== "object" || part === null) return part;
    if (part instanceof Date) return part.toJSON();
    if (ancestors.includes(part)) return "(circular)";
    ancestors.push(part);
    const copied = Array.isArray(part) ? part.map(copy) : copyFields(part);
    ancestors.pop();
    return Object.freeze(copied);
  }

  function copyFields(object: object): object {
    const fields = {};
    for (const [key, field] of Object.entries(object)) {
      if (field !== undefined) setOwn(fields, copy(key) as string, copy(field));
    }
    return fields;
  }

  return [copy(value) as T, differs];
}
