/**
 * Where a path really leads, and whether a list of patterns covers it. Links are followed in the
 * rule as well as in the target, or a second name for a folder would be a way round its rule.
 */
import { expandBraces, hasWildcard, matchPath, parsePattern, segmentsOf } from "./glob.ts";

/** All that the core needs to know of a file system. Paths are absolute, with `/` between names. */
export interface Places {
  readonly workspace: string;
  /** Where the system would end up, following links as far as anything exists. `~` is home. */
  resolve(path: string, from?: string): string;
  /** The names in a folder; none if it is not one. */
  list(folder: string): readonly string[];
  readonly ignoreCase?: boolean;
  /** Places to treat as credentials, beside the usual ones. */
  readonly secret?: readonly string[];
  /** Files that are never to be written, beside the usual ones: the settings in use. */
  readonly frozen?: readonly string[];
}

interface Rule {
  readonly text: string;
  readonly negated: boolean;
  /** The real folder that the pattern starts from. Without one, it holds in every root. */
  readonly base?: readonly string[];
  readonly rest: readonly string[];
}

/**
 * Gives the pattern that covers a path, if one does. A folder covers what is in it. With `whole`,
 * a path is also covered if it holds something that is, as matters when a folder is removed.
 */
export type Covers = (path: string, whole?: boolean) => string | undefined;

/** Links change, so make this afresh for each call. `roots` are the real folders in use. */
export function coverage(
  patterns: readonly string[],
  places: Places,
  roots: readonly string[],
): Covers {
  const split = (path: string): string[] => splitFor(places, path);
  const hasExceptions = patterns.some((pattern) => pattern.startsWith("!"));
  const rules = patterns.flatMap((text) =>
    expandBraces(text.trim().replace(/^\$\{?HOME\}?(?=\/)/, "~")).flatMap((spelling) =>
      rulesFor(spelling, places, hasExceptions).map((rule) => ({ ...rule, text })),
    ),
  );
  const exists = (path: readonly string[]): boolean =>
    places.list(`/${path.slice(0, -1).join("/")}`).some((name) => split(name)[0] === path.at(-1));
  const rootPaths = roots.map(split);

  return (path, whole) => {
    const segments = split(path);
    // The folders above a root are not the project's: a rule for `build` is not about `/build/shop`.
    const root = rootPaths.find((candidate) => startsWith(segments, candidate)) ?? [];
    const inPlay = rules.filter(({ base }) => !base || startsWith(segments, base));
    for (let depth = 0; depth <= segments.length; depth++) {
      const last = inPlay.findLast(
        ({ base = root, rest }) =>
          depth >= base.length && matchPath(rest, segments.slice(base.length, depth)),
      );
      if (last && !last.negated) return last.text;
    }
    const isWithin = ({ base, rest, negated }: Rule): boolean | undefined =>
      base && !negated && rest.length === 0 && startsWith(base, segments) && exists(base);
    return whole ? rules.find(isWithin)?.text : undefined;
  };
}

export function isInside(places: Places, path: string, folder: string): boolean {
  return startsWith(splitFor(places, path), splitFor(places, folder));
}

function rulesFor(text: string, places: Places, hasExceptions: boolean): Rule[] {
  // For a rule, `secrets/**` should stop `grep -r x secrets` too, so it covers the folder itself.
  const { segments, negated } = parsePattern(hasExceptions ? text : text.replace(/\/\*\*$/, "/."));
  const isAnywhere = segments[0] === "**" && !text.startsWith("/");
  const written = text === "~" || text === "~/" ? ["~"] : segments;
  const named = isAnywhere && written[0] === "**" ? written.slice(1) : written;
  const wild = named.findIndex(hasWildcard);
  const literal = wild < 0 ? named : named.slice(0, wild);

  const start = /^!?\//.test(text) ? "/" : "";
  const base = splitFor(places, places.resolve(start + literal.join("/") || "."));
  const fold = (parts: readonly string[]): string[] => splitFor(places, parts.join("/"));
  const anchored = { text, negated, base, rest: fold(named.slice(literal.length)) };
  if (named === written) return [anchored];
  // A bare name holds at any depth. If the workspace's own is a link, it also holds where that leads.
  return [{ text, negated, rest: fold(segments) }, ...(negated ? [] : [anchored])];
}

function splitFor(places: Places, path: string): string[] {
  return segmentsOf(places.ignoreCase ? path.normalize().toLowerCase() : path);
}

function startsWith(path: readonly string[], prefix: readonly string[]): boolean {
  return prefix.every((segment, index) => path[index] === segment);
}
