/** What a tool's schema says about its arguments, read off once so that the gate can explain itself. */

import type { Schema } from "./check.ts";
import { FORMATS } from "./formats.ts";
import { toRegExp } from "./keywords.ts";
import { follow } from "./references.ts";
import { isObject, isStringList, type JsonObject } from "./values.ts";

export interface Signature {
  readonly names: readonly string[];
  readonly required: readonly string[];
  /** The arguments that the model made up. */
  inventions(input: JsonObject): string[];
}

/**
 * JSON Schema allows any property that it does not mention. For a call that is the wrong default:
 * a tool would ignore `dry_run` and go ahead. So listing properties closes the list, unless the
 * schema expressly opens it.
 */
export function signatureOf(schema: Schema): Signature {
  const parts = partsOf(schema, schema, new Set());
  const names = new Set(parts.flatMap((part) => Object.keys(part.properties ?? {})));
  for (const part of parts) for (const name of namesIn(part.required)) names.add(name);
  const patterns = parts.flatMap((part) => Object.keys(part.patternProperties ?? {}).map(toRegExp));
  const isOpen = parts.some(opensList) || !parts.some((part) => part.properties);
  const isInvented = (name: string): boolean =>
    !names.has(name) && !patterns.some((pattern) => pattern.test(name));
  return {
    names: [...names],
    required: isObject(schema) ? namesIn(schema.required) : [],
    inventions: (input) => (isOpen ? [] : Object.keys(input).filter(isInvented)),
  };
}

/** Deep enough to show the shape. The limit also stops the recursion in a recursive schema. */
const EXAMPLE_DEPTH = 3;

/** A value of the right shape, to show a model whose JSON was broken. */
export function exampleOf(schema: unknown, root = schema, depth = 0): unknown {
  const merged: JsonObject = Object.assign({}, ...partsOf(schema, root, new Set()).reverse());
  const { examples, enum: choices, properties, required, items, minimum } = merged;
  const given = [merged.const, firstOf(examples), firstOf(choices), merged.default];
  const sample = given.find((value) => value !== undefined && value !== null);
  if (sample !== undefined) return sample;

  const type = firstOf(merged.type) ?? merged.type;
  const inner = (part: unknown): unknown => exampleOf(part, root, depth + 1);
  if (type === "integer" || type === "number") return minimum ?? 1;
  if (type === "boolean") return true;
  if (type === "array") return depth < EXAMPLE_DEPTH ? [inner(items)] : [];
  if (type !== "object" && depth > 0) return FORMATS.get(merged.format)?.example ?? "…";
  if (!isObject(properties) || depth >= EXAMPLE_DEPTH) return {};
  const shown = isStringList(required) ? required : Object.keys(properties).slice(0, 1);
  return Object.fromEntries(shown.map((name) => [name, inner(properties[name])]));
}

/** A schema, and those that it applies to the same value. */
function partsOf(schema: unknown, root: unknown, seen: Set<unknown>): JsonObject[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const nested = [
    isLocal(schema.$ref) ? follow(root, decodeURIComponent(schema.$ref)) : undefined,
    ...[schema.allOf, schema.anyOf, schema.oneOf, schema.if, schema.then, schema.else].flat(),
    ...Object.values(schema.dependentSchemas ?? schema.dependencies ?? {}),
  ];
  return [schema, ...nested.flatMap((part) => partsOf(part, root, seen))];
}

function opensList(part: JsonObject): boolean {
  const listsElsewhere = part.$dynamicRef ?? (isLocal(part.$ref) ? undefined : part.$ref);
  return Boolean(part.additionalProperties ?? part.unevaluatedProperties ?? listsElsewhere);
}

function isLocal(reference: unknown): reference is string {
  return typeof reference === "string" && reference.startsWith("#/");
}

function namesIn(list: unknown): string[] {
  return isStringList(list) ? list : [];
}

function firstOf(list: unknown): unknown {
  return Array.isArray(list) ? list[0] : undefined;
}
