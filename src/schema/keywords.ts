/**
 * The keywords that nearly every tool's schema is made of. Each entry does its thinking once, when
 * the schema is compiled, and returns the small function that runs for every value.
 *
 * A keyword ignores values of other types: `required` has no opinion of a string. `type` has.
 */

import { type Check, demand, enter, type Keywords, report, type Site } from "./check.ts";
import { canonical, describe, isObject, isStringList, quote } from "./values.ts";

export const everydayKeywords: Keywords = {
  type: typeKeyword,
  required: requiredKeyword,
  properties: propertiesKeyword,
  additionalProperties: additionalPropertiesKeyword,
  items: itemsKeyword,
  enum: enumKeyword,
  const: (argument, site) => enumKeyword([argument], site),
  pattern: patternKeyword,
};

const TYPES = new Map<unknown, (value: unknown) => boolean>([
  ["string", (value) => typeof value === "string"],
  ["number", Number.isFinite],
  ["integer", Number.isInteger],
  ["boolean", (value) => typeof value === "boolean"],
  ["null", (value) => value === null],
  ["array", Array.isArray],
  ["object", isObject],
]);

function typeKeyword(argument: unknown, site: Site): Check {
  const names: unknown[] = Array.isArray(argument) ? argument : [argument];
  const unknown = names.findIndex((name) => !TYPES.has(name));
  if (unknown >= 0) {
    const known = [...TYPES.keys()].join(", ");
    throw new Error(`"type" is ${quote(names[unknown])}, but the types are ${known}`);
  }
  demand(names.length > 0, site, "a type, or a list of types");
  return (value, visit) => {
    if (names.some((name) => TYPES.get(name)?.(value))) return;
    report(visit, "type", wrongType(names, value), names);
  };
}

function requiredKeyword(names: unknown, site: Site): Check {
  demand(isStringList(names), site, "a list of property names");
  return (value, visit) => {
    if (!isObject(value)) return;
    for (const name of names) {
      // Not `name in value`: every object inherits a "constructor" and a "toString".
      if (!Object.hasOwn(value, name)) report(enter(visit, name), "required", "is required");
    }
  };
}

function propertiesKeyword(schemas: unknown, site: Site): Check {
  demand(isObject(schemas), site, "an object of schemas");
  const checks = new Map(Object.keys(schemas).map((name) => [name, site.compile(schemas[name])]));
  return (value, visit) => {
    if (!isObject(value)) return;
    for (const [name, check] of checks) {
      if (Object.hasOwn(value, name)) check(value[name], enter(visit, name));
    }
  };
}

function additionalPropertiesKeyword(argument: unknown, site: Site): Check {
  const listed = Object.keys(site.schema.properties ?? {});
  const known = new Set(listed);
  const patterns = Object.keys(site.schema.patternProperties ?? {}).map(toRegExp);
  const check: Check =
    argument === false
      ? (_, visit) => report(visit, "additionalProperties", "is not a known property", listed)
      : site.compile(argument);
  return (value, visit) => {
    if (!isObject(value)) return;
    for (const name of Object.keys(value)) {
      if (known.has(name) || patterns.some((pattern) => pattern.test(name))) continue;
      check(value[name], enter(visit, name));
    }
  };
}

function itemsKeyword(argument: unknown, site: Site): Check {
  const { prefixItems } = site.schema;
  return itemsFrom(Array.isArray(prefixItems) ? prefixItems.length : 0, site.compile(argument));
}

function enumKeyword(values: unknown, site: Site): Check {
  demand(Array.isArray(values), site, "a list of values");
  const simple = new Set(values);
  const compound = new Set(values.filter((value) => typeof value === "object").map(canonical));
  return (value, visit) => {
    if (typeof value === "object" ? compound.has(canonical(value)) : simple.has(value)) return;
    report(visit, site.keyword, `must be ${choices(values)}, but it is ${describe(value)}`, values);
  };
}

function patternKeyword(source: unknown, site: Site): Check {
  demand(typeof source === "string", site, "a regular expression");
  const pattern = toRegExp(source);
  return (value, visit) => {
    if (typeof value !== "string" || pattern.test(value)) return;
    report(visit, "pattern", `must match /${source}/, but it is ${quote(value)}`);
  };
}

export function itemsFrom(start: number, check: Check): Check {
  return (value, visit) => {
    if (!Array.isArray(value)) return;
    for (let index = start; index < value.length; index++) check(value[index], enter(visit, index));
  };
}

export function wrongType(names: readonly unknown[], value: unknown): string {
  const withArticle = (name: string): string => `${/^[aio]/.test(name) ? "an" : "a"} ${name}`;
  const wanted = names.map((name) => (name === "null" ? name : withArticle(String(name))));
  return `must be ${wanted.join(" or ")}, but it is ${describe(value)}`;
}

/** The standard asks for Unicode mode, which rejects escapes like `\_` that real schemas use. */
export function toRegExp(source: string): RegExp {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(source, flags);
    } catch {
      // Try the other mode.
    }
  }
  throw new Error(`${quote(source)} is not a regular expression`);
}

/** A list of every country or currency would bury the rest of the message. */
const CHOICES_SHOWN = 20;

function choices(values: readonly unknown[]): string {
  const shown = values.slice(0, CHOICES_SHOWN).map(quote).join(", ");
  if (values.length === 1) return shown;
  return `one of ${shown}${values.length > CHOICES_SHOWN ? ", …" : ""}`;
}
