/** A dialect is a table of keywords. This file says which keywords each one has. */
import { boundKeywords } from "./bounds.ts";
import type { Keyword, Keywords, Schema } from "./check.ts";
import { collectionKeywords, draft07Keywords } from "./collections.ts";
import { combinatorKeywords } from "./combinators.ts";
import { everydayKeywords } from "./keywords.ts";
import { isObject } from "./values.ts";

export interface Dialect {
  /** In draft-07, `$ref` hides its neighbours and `$id` may name an anchor. */
  readonly legacy: boolean;
  readonly keywords: ReadonlyMap<string, Keyword>;
}

const ALL = { ...everydayKeywords, ...boundKeywords, ...combinatorKeywords, ...collectionKeywords };
const NEW_SINCE_07 = [
  "prefixItems",
  "dependentRequired",
  "dependentSchemas",
  "unevaluatedItems",
  "unevaluatedProperties",
];
const VALIDATION_VOCABULARY = [
  ...Object.keys(boundKeywords),
  ...["type", "enum", "const", "pattern", "required", "dependentRequired"],
];

export const DIALECTS = {
  "2020-12": { legacy: false, keywords: without(ALL, []) },
  "draft-07": { legacy: true, keywords: without({ ...ALL, ...draft07Keywords }, NEW_SINCE_07) },
} as const satisfies Record<string, Dialect>;

/** The dialect that a `$schema` names, if it names one that we know or were given. */
export function dialectNamed(
  uri: unknown,
  document: (uri: string) => Schema | undefined,
): Dialect | undefined {
  if (typeof uri !== "string") return undefined;
  if (/json-schema\.org\/draft-0\d\//.test(uri)) return DIALECTS["draft-07"];
  if (/json-schema\.org\/draft\/2020-12\//.test(uri)) return DIALECTS["2020-12"];
  const metaschema = document(uri);
  if (!isObject(metaschema) || !isObject(metaschema.$vocabulary)) return undefined;
  const validates = Object.keys(metaschema.$vocabulary).some((id) => id.endsWith("/validation"));
  return { legacy: false, keywords: without(ALL, validates ? [] : VALIDATION_VOCABULARY) };
}

function without(keywords: Keywords, names: readonly string[]): Map<string, Keyword> {
  return new Map(Object.entries(keywords).filter(([name]) => !names.includes(name)));
}
