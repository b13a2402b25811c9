/**
 * One schema that a provider dislikes fails every request, whichever tool it belongs to. So each is
 * sent in the plain form that all of them take. The gate still holds calls to the schema as written.
 */

import { fields, items, text } from "../../schema/loose.ts";
import { follow } from "../../schema/references.ts";
import { canonical, isObject, isStringList, type JsonObject } from "../../schema/values.ts";

/** Providers want a plain object at the root. `spell` gives the name to send for each argument. */
export function objectSchema(schema: unknown, spell: (name: string) => string): JsonObject {
  const whole = fields(plain(schema));
  const { anyOf: _, oneOf: __, allOf, ...root } = whole;
  const lists = [root, ...items(allOf)].map(({ required }) => required).filter(isStringList);
  if (lists.length > 0) root.required = [...new Set(lists.flat())].map(spell);
  return { ...root, type: "object", properties: withKeys(propertiesOf(whole, whole), spell) };
}

/** A schema's own properties, and those of its branches at any depth. Each branch counts once. */
function propertiesOf(
  schema: JsonObject,
  root: JsonObject,
  seen = new Set<JsonObject>(),
): JsonObject {
  if (seen.has(schema)) return {};
  seen.add(schema);
  const { anyOf, oneOf, allOf, $ref } = schema;
  const target = text($ref).startsWith("#/") ? follow(root, text($ref)) : undefined;
  const inner = (...branches: unknown[]): JsonObject[] =>
    items(branches.flat()).map((branch) => propertiesOf(branch, root, seen));
  return {
    ...joinedProperties("anyOf", inner(anyOf, oneOf)),
    ...joinedProperties("allOf", inner(allOf, target)),
    ...fields(schema.properties),
  };
}

/** If the branches describe a property differently, `keyword` joins those forms. */
function joinedProperties(keyword: string, branches: readonly JsonObject[]): JsonObject {
  const forms = new Map<string, Map<string, unknown>>();
  for (const [name, form] of branches.flatMap((each) => Object.entries(each))) {
    forms.set(name, (forms.get(name) ?? new Map()).set(canonical(form), form));
  }
  const joined = (all: unknown[]): unknown => (all.length > 1 ? { [keyword]: all } : all[0]);
  return Object.fromEntries([...forms].map(([name, own]) => [name, joined([...own.values()])]));
}

export function withKeys(object: JsonObject, spell: (name: string) => string): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [spell(key), value]));
}

/** The keywords that hold schemas: by name, or else singly or in a list. The others hold data. */
const BY_NAME = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;
const NESTED = /^(items|\w+Items|\w+Properties|\w+Of|propertyNames|contains|not|if|then|else)$/;

function plain(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(plain);
  if (!isObject(schema)) return schema;
  const { $schema: _, ...node } = schema;
  for (const [key, value] of Object.entries(node)) {
    if (BY_NAME.test(key)) {
      const entries = Object.entries(fields(value));
      node[key] = Object.fromEntries(entries.map(([name, each]) => [name, plain(each)]));
    } else if (NESTED.test(key)) node[key] = plain(value);
  }
  // Draft 7 writes a tuple as a list of `items`. Draft 2020-12 forbids that.
  if (Array.isArray(node.items)) {
    if (node.items.length > 0) node.prefixItems = node.items;
    node.items = node.additionalItems;
    delete node.additionalItems;
  }
  const choices = "const" in node ? [node.const] : node.enum;
  const types = [...new Set(Array.isArray(choices) ? choices.map(typeOf) : [])];
  if (types.length > 0) node.type ??= types.length === 1 ? types[0] : types;
  if ([node.type].flat().includes("array")) node.items ??= {};
  return node;
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
