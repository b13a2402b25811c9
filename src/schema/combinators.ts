/** The keywords that apply further schemas to the same value: and, or, not, if. */

import {
  attempt,
  type Check,
  demand,
  enter,
  every,
  type Issue,
  type Keywords,
  report,
  type Site,
  type Visit,
} from "./check.ts";
import { wrongType } from "./keywords.ts";
import { isObject, isStringList } from "./values.ts";

export const combinatorKeywords: Keywords = {
  allOf: (schemas, site) => every(compileEach(schemas, site)),
  anyOf: alternatives,
  oneOf: alternatives,
  not: (schema, site) => {
    const check = site.compile(schema);
    return (value, visit) => {
      if (attempt(check, value, { ...visit, evaluated: undefined }).length > 0) return;
      report(visit, "not", "has a form that the schema rules out");
    };
  },
  if: (schema, site) => {
    const condition = site.compile(schema);
    const whenMet = site.compile(site.schema.then ?? true);
    const otherwise = site.compile(site.schema.else ?? true);
    return (value, visit) => {
      const branch = attempt(condition, value, visit).length === 0 ? whenMet : otherwise;
      branch(value, visit);
    };
  },
  // Draft-07 has one keyword for what 2020-12 splits in two.
  dependencies,
  dependentRequired: dependencies,
  dependentSchemas: dependencies,
};

export function compileEach(schemas: unknown, site: Site): Check[] {
  demand(Array.isArray(schemas) && schemas.length > 0, site, "a list of schemas");
  return schemas.map((schema) => site.compile(schema));
}

function alternatives(schemas: unknown, site: Site): Check {
  const checks = compileEach(schemas, site);
  const { keyword } = site;
  return (value, visit) => {
    const failures: Issue[][] = [];
    for (const check of checks) {
      const issues = attempt(check, value, visit);
      if (issues.length > 0) failures.push(issues);
      else if (keyword === "anyOf" && !visit.evaluated) return;
    }
    const matches = checks.length - failures.length;
    if (matches === 0) reportNoMatch(keyword, failures, value, visit);
    else if (matches > 1 && keyword === "oneOf") {
      report(visit, keyword, `must fit exactly one of its forms, but it fits ${matches}`);
    }
  };
}

/** Alternatives can nest, and each level quotes the one below. */
const REASONS_LENGTH = 600;

/** "Matches none" helps nobody, so set aside the alternatives that are for another type. */
function reportNoMatch(keyword: string, failures: Issue[][], value: unknown, visit: Visit): void {
  const isWrongType = (issue: Issue): boolean =>
    issue.keyword === "type" && issue.path.length === visit.path.length;
  const [meant, ...others] = failures.filter((issues) => !issues.some(isWrongType));

  if (!meant) {
    const wanted = failures.flatMap((issues) => issues.find(isWrongType)?.expected ?? []);
    const types = [...new Set(wanted)];
    report(visit, "type", wrongType(types, value), types);
  } else if (others.length === 0) {
    for (const issue of meant) visit.issues.push(issue);
  } else {
    const reasons = [meant, ...others].map((issues) => issues[0]?.message.slice(0, -1));
    const listed = reasons.join("; or ").slice(0, REASONS_LENGTH);
    report(visit, keyword, `must fit one of its forms: ${listed}`);
  }
}

function dependencies(rules: unknown, site: Site): Check {
  demand(isObject(rules), site, "an object");
  const checks = Object.entries(rules).map(([trigger, rule]): Check => {
    const check = isStringList(rule) ? undefined : site.compile(rule);
    return (value, visit) => {
      if (!isObject(value) || !Object.hasOwn(value, trigger)) return;
      check?.(value, visit);
      for (const name of isStringList(rule) ? rule : []) {
        if (Object.hasOwn(value, name)) continue;
        report(enter(visit, name), site.keyword, `is required when "${trigger}" is given`);
      }
    };
  });
  return every(checks);
}
