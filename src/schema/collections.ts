/** The rarer keywords about what an array or an object holds. */
import { attempt, type Check, demand, enter, type Keywords, report, type Site } from "./check.ts";
import { compileEach } from "./combinators.ts";
import { itemsFrom, toRegExp } from "./keywords.ts";
import { isObject, quote } from "./values.ts";

export const collectionKeywords: Keywords = {
  prefixItems: tuple,
  contains: (schema, site) => {
    const { minContains = 1, maxContains = Infinity } = site.schema;
    return contains(site.compile(schema), Number(minContains), Number(maxContains));
  },
  patternProperties: (schemas: unknown, site: Site) => {
    demand(isObject(schemas), site, "an object of schemas");
    const rules = Object.keys(schemas).map((source) => ({
      pattern: toRegExp(source),
      check: site.compile(schemas[source]),
    }));
    return (value, visit) => {
      for (const [name, item] of isObject(value) ? Object.entries(value) : []) {
        for (const { pattern, check } of rules) {
          if (pattern.test(name)) check(item, enter(visit, name));
        }
      }
    };
  },
  propertyNames: (schema, site) => {
    const check = site.compile(schema);
    return (value, visit) => {
      for (const name of isObject(value) ? Object.keys(value) : []) {
        if (attempt(check, name, visit).length === 0) continue;
        report(visit, "propertyNames", `may not have a property named ${quote(name)}`);
      }
    };
  },
  unevaluatedItems: (schema, site) => unevaluated(site.compile(schema), Array.isArray),
  unevaluatedProperties: (schema, site) => unevaluated(site.compile(schema), isObject),
};

/** Where draft-07 means something else by a word, or has a word of its own. */
export const draft07Keywords: Keywords = {
  items: (argument, site) =>
    Array.isArray(argument) ? tuple(argument, site) : itemsFrom(0, site.compile(argument)),
  additionalItems: (schema, { schema: { items }, compile }) =>
    Array.isArray(items) ? itemsFrom(items.length, compile(schema)) : undefined,
  contains: (schema, site) => contains(site.compile(schema), 1, Infinity),
};

function tuple(schemas: unknown, site: Site): Check {
  const checks = Array.isArray(schemas) && schemas.length === 0 ? [] : compileEach(schemas, site);
  return (value, visit) => {
    if (!Array.isArray(value)) return;
    for (const [index, check] of checks.entries()) {
      if (index < value.length) check(value[index], enter(visit, index));
    }
  };
}

function contains(check: Check, least: number, most: number): Check {
  return (value, visit) => {
    if (!Array.isArray(value)) return;
    let found = 0;
    for (const [index, item] of value.entries()) {
      if (attempt(check, item, { ...visit, evaluated: undefined }).length > 0) continue;
      visit.evaluated?.add(index);
      found++;
    }
    if (found >= least && found <= most) return;
    const wanted = found < least ? `${least} or more` : `${most} or fewer`;
    report(visit, "contains", `must hold ${wanted} items that fit "contains", not ${found}`);
  };
}

function unevaluated(check: Check, applies: (value: unknown) => value is object): Check {
  return (value, visit) => {
    if (!applies(value)) return;
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (!visit.evaluated?.has(key)) check(item, enter(visit, key));
    }
  };
}
