/**
 * What a pattern means, as in `.gitignore`. Paths are compared a segment at a time and never as
 * text, which is how `/srv/shop-old` comes to pass for a part of `/srv/shop`.
 */
import { literally } from "../../schema/values.ts";
import { matchSequence } from "../rules/index.ts";

export interface Pattern {
  /** A pattern without a slash starts with `**`: it holds at any depth. */
  readonly segments: readonly string[];
  readonly negated: boolean;
  readonly foldersOnly: boolean;
}

export function parsePattern(text: string): Pattern {
  const negated = text.startsWith("!");
  const foldersOnly = text.endsWith("/");
  const body = text.slice(negated ? 1 : 0, foldersOnly ? -1 : undefined);
  const segments = segmentsOf(body);
  if (!body.includes("/") && segments.length > 0) segments.unshift("**");
  // `build/**` is what is in the folder, and not the folder itself.
  if (segments.at(-1) === "**") segments.push("*");
  return { segments, negated, foldersOnly };
}

export function segmentsOf(path: string): string[] {
  return path.split("/").filter((segment) => segment !== "" && segment !== ".");
}

export function matchPath(pattern: readonly string[], path: readonly string[]): boolean {
  return matchSequence(pattern, path, "**", matchSegment);
}

/** `*`, `?` and `[a-z]` within one name. A name like `[id].ts` also matches itself. */
export function matchSegment(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  if (!hasWildcard(pattern) && !pattern.includes("\\")) return false;
  const tokens = pattern.match(/\\.|\[[!^]?\]?[^[\]]*\]|./gsu) ?? [];
  return matchSequence(tokens, [...name], "*", matchCharacter);
}

/**
 * One quick test for many segments, which looks only at the plain start and end of each.
 * A name that fails it matches none of them. A name that passes still needs `matchSegment`.
 */
export function sieveFor(segments: readonly string[]): RegExp {
  const outlines = segments.map((segment) => {
    const plain = segment.split(/[*?[\]\\]/).map(literally);
    return plain.length === 1 ? plain[0] : `${plain[0]}.*${plain.at(-1)}`;
  });
  return new RegExp(`^(?:${outlines.join("|")})$`, "s");
}

/** The segment that matches this name, even if the name holds a `*` or a `[`. */
export function segmentFor(name: string): string {
  return name.replace(/[*?[\\]/g, "\\$&");
}

export function hasWildcard(text: string): boolean {
  return /[*?[]/.test(text);
}

/** `{a,b}{c,d}…` doubles with each pair, so there has to be an end. */
const MAX_ALTERNATIVES = 256;

/** `*.{ts,js}` gives `*.ts` and `*.js`. Throws if there are too many. */
export function expandBraces(text: string): string[] {
  const results = [text];
  for (let index = 0; index < results.length; ) {
    const current = results[index] ?? "";
    const group = /\{([^{},]*,[^{}]*)\}/.exec(current);
    if (!group) {
      index++;
      continue;
    }
    const before = current.slice(0, group.index);
    const after = current.slice(group.index + group[0].length);
    const choices = (group[1] ?? "").split(",");
    if (results.length - 1 + choices.length > MAX_ALTERNATIVES) {
      throw new Error(`braces give more than ${MAX_ALTERNATIVES} alternatives`);
    }
    results.splice(index, 1, ...choices.map((choice) => before + choice + after));
  }
  return results;
}

function matchCharacter(token: string, character: string): boolean {
  if (token === "?" || token === character) return true;
  if (token.startsWith("\\")) return token.slice(1) === character;
  if (token.length < 3) return false;
  const negated = /^\[[!^]/.test(token);
  const ranges = token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu);
  const isListed = [...ranges].some(
    ([, low = "", high = low]) => character >= low && character <= high,
  );
  return isListed !== negated;
}
