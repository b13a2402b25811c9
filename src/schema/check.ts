/**
 * The vocabulary of the validator. Each keyword of a schema is compiled once into a check, a
 * closure; validating a value is running the checks, each of which reports what it finds wrong.
 */
import type { JsonObject } from "./values.ts";

export type Schema = boolean | Readonly<JsonObject>;
export type Path = readonly (string | number)[];

export interface Issue {
  /** Where in the value: `["items", 2, "price"]`. Empty for the value itself. */
  readonly path: Path;
  readonly keyword: string;
  /** A whole sentence, which names the place. */
  readonly message: string;
  /** What would have fitted: type names, an enum's values, or an object's property names. */
  readonly expected?: readonly unknown[];
}

/** One place in the value under validation. */
export interface Visit {
  readonly issues: Issue[];
  readonly path: Path;
  /** The keys that some keyword has looked at. Kept only where `unevaluated*` will ask. */
  readonly evaluated?: Set<string | number>;
  /** The URIs of the schema documents entered on the way here, for `$dynamicRef`. */
  readonly scope: readonly string[];
}

export type Check = (value: unknown, visit: Visit) => void;

/** What a keyword is given beside its own argument. */
export interface Site {
  readonly keyword: string;
  /** The schema that the keyword stands in, since some keywords depend on their neighbours. */
  readonly schema: Readonly<JsonObject>;
  readonly compile: (subschema: unknown) => Check;
}

/** Throws if the argument makes no sense. Returns nothing if there is nothing to check. */
export type Keyword = (argument: unknown, site: Site) => Check | undefined;
export type Keywords = Readonly<Record<string, Keyword>>;

export function report(visit: Visit, keyword: string, fault: string, expected?: unknown[]): void {
  const { path } = visit;
  const message = `${path.length > 0 ? `"${formatPath(path)}"` : "The value"} ${fault}.`;
  visit.issues.push({ path, keyword, message, ...(expected && { expected: [...expected] }) });
}

/** Steps into a property or an item, which thereby counts as evaluated. */
export function enter(visit: Visit, key: string | number): Visit {
  visit.evaluated?.add(key);
  return { issues: visit.issues, path: [...visit.path, key], scope: visit.scope };
}

/** Runs a check that is allowed to fail, and returns its issues instead of reporting them. */
export function attempt(check: Check, value: unknown, visit: Visit): Issue[] {
  const trial: Visit = { ...visit, issues: [], evaluated: visit.evaluated && new Set() };
  check(value, trial);
  if (trial.issues.length === 0) for (const key of trial.evaluated ?? []) visit.evaluated?.add(key);
  return trial.issues;
}

export function every(checks: readonly Check[]): Check {
  return (value, visit) => {
    for (const check of checks) check(value, visit);
  };
}

/** A schema that is itself wrong is a programmer's mistake, so it throws. */
export function demand(condition: unknown, site: Site, shape: string): asserts condition {
  if (!condition) throw new Error(`"${site.keyword}" must be ${shape}`);
}

/** A key may be as long as the input; a message may not. */
const KEY_LENGTH = 80;

export function formatPath(path: Path): string {
  const steps = path.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${key.slice(0, KEY_LENGTH)}`,
  );
  return steps.join("").replace(/^\./, "");
}

/** What a path leads to, if anything. An inherited property, such as "constructor", is nothing. */
export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}
