/** The keywords that bound a number, a length or a count. All but two are "measure, then compare". */
import { demand, enter, type Keyword, type Keywords, report } from "./check.ts";
import { canonical, isObject } from "./values.ts";

/** Gives nothing for a value that the keyword does not apply to. */
type Measure = (value: unknown) => number | undefined;
type Comparison = (n: number, limit: number) => boolean;

const amount: Measure = (value) => (typeof value === "number" ? value : undefined);
/** In code points, as the standard counts. `length` would count an emoji twice. */
const length: Measure = (value) => (typeof value === "string" ? [...value].length : undefined);
const items: Measure = (value) => (Array.isArray(value) ? value.length : undefined);
const keys: Measure = (value) => (isObject(value) ? Object.keys(value).length : undefined);

export const boundKeywords: Keywords = {
  minimum: bound(amount, (n, limit) => n >= limit, "be at least #"),
  maximum: bound(amount, (n, limit) => n <= limit, "be at most #"),
  exclusiveMinimum: bound(amount, (n, limit) => n > limit, "be more than #"),
  exclusiveMaximum: bound(amount, (n, limit) => n < limit, "be less than #"),
  minLength: bound(length, (n, limit) => n >= limit, "have a length of at least #"),
  maxLength: bound(length, (n, limit) => n <= limit, "have a length of at most #"),
  minItems: bound(items, (n, limit) => n >= limit, "have # or more items"),
  maxItems: bound(items, (n, limit) => n <= limit, "have # or fewer items"),
  minProperties: bound(keys, (n, limit) => n >= limit, "have # or more properties"),
  maxProperties: bound(keys, (n, limit) => n <= limit, "have # or fewer properties"),
  multipleOf: (divisor, site) => {
    demand(typeof divisor === "number" && divisor > 0, site, "a number above 0");
    return bound(amount, isMultiple, "be a multiple of #")(divisor, site);
  },
  uniqueItems: (unique, site) => {
    demand(typeof unique === "boolean", site, "true or false");
    return (value, visit) => {
      if (!unique || !Array.isArray(value)) return;
      const seen = new Set<string>();
      const repeated = value.findIndex((item) => seen.size === seen.add(canonical(item)).size);
      if (repeated >= 0) report(enter(visit, repeated), "uniqueItems", "repeats an earlier item");
    };
  },
};

function bound(measure: Measure, fits: Comparison, rule: string): Keyword {
  return (limit, site) => {
    demand(typeof limit === "number", site, "a number");
    return (value, visit) => {
      const found = measure(value);
      if (found === undefined || fits(found, limit)) return;
      report(visit, site.keyword, `must ${rule.replace("#", String(limit))}, not ${found}`);
    };
  };
}

/** In binary, 19.99 / 0.01 is 1998.9999999999998, so a fraction is allowed its rounding error. */
function isMultiple(value: number, divisor: number): boolean {
  if (Number.isInteger(divisor)) return value % divisor === 0;
  const quotient = value / divisor;
  return Math.abs(quotient - Math.round(quotient)) <= Math.abs(quotient) * 2 * Number.EPSILON;
}
