/**
 * Where a path really leads, and whether a list of patterns covers it. Links are followed in the
 * rule as well as in the target, or a second name for a folder would be a way round its rule.
 */
import { unicodeForms } from "../rules/index.ts";
import { folderOf } from "./anchor.ts";
import { type Cursor, cursorOf } from "./cursor.ts";
import { expandBraces, hasWildcard, parsePattern, segmentFor, segmentsOf } from "./glob.ts";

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
  /** The folders from which Git runs hooks. They are never to be written either. */
  hooks?(): readonly string[];
  /** A scratch folder that stands for `/`. A path in it is judged as the path that it is a copy of. */
  readonly mirror?: string;
}

interface Rule {
  readonly text: string;
  readonly negated: boolean;
  /** The real folder that the pattern starts from. Without one, it holds in every root. */
  readonly base?: string;
  readonly rest: readonly string[];
}

/** A path that a pattern spells out, and how many levels below it the pattern's wildcards reach. */
export interface Named {
  readonly path: string;
  readonly depth: number;
}

export interface Coverage {
  /**
   * Gives the pattern that covers a path, if one does. A folder covers what is in it. With `whole`,
   * a path is also covered if it holds something that is, as matters when a folder is removed.
   */
  covers(path: string, whole?: boolean): string | undefined;
  /** For a walk that starts at a real path. Its `into` takes names from `foldFor`. */
  at(path: string): Cursor;
  readonly named: readonly Named[];
}

/** Each name costs a look at the disk, and symlinks can lead round in a circle. */
const MAX_SEARCHED = 10_000;

/**
 * Links change, so make this afresh for each call. `roots` are the real folders in use, and
 * `readings` gives the ways in which to read one pattern.
 */
export function coverage(
  patterns: readonly string[],
  places: Places,
  roots: readonly string[],
  readings: (pattern: string) => string[] = (pattern) => [pattern],
): Coverage {
  const { mirror } = places;
  const split = (path: string): string[] => splitFor(places, path);
  const original = (path: string): string =>
    mirror && isInside(places, path, mirror) ? path.slice(mirror.length) || "/" : path;
  const folder = folderOf(patterns) ?? original(places.resolve(places.workspace));
  const inUse = roots.map(original);
  // A name that holds at any depth does so from the rules' own folder, even if that is no root.
  const outer = inUse.some((root) => isInside(places, folder, root)) ? [] : [folder];
  const starts = [...outer, ...inUse];

  const hasExceptions = patterns.some((pattern) => pattern.startsWith("!"));
  // A copy need not have the symlinks of its original, so a rule is followed in both.
  const views = [folder, ...(mirror ? [mirror + folder] : [])].map((from) =>
    seenFrom(from, places),
  );
  const rules = patterns.flatMap((text) =>
    readings(text.trim())
      .flatMap((reading) => unicodeForms(reading.replace(/^(!?)\$\{?HOME\}?(?=\/)/, "$1~")))
      .flatMap(expandBraces)
      .flatMap((spelling) => views.flatMap((view) => rulesFor(spelling, view, hasExceptions)))
      .map((rule) => ({ ...rule, text, base: rule.base && original(rule.base) })),
  );
  const named = rules.flatMap(({ base, rest, negated, text }) => {
    if (negated) return [];
    const isCopied = mirror && base && inUse.some((root) => isInside(places, base, root));
    const paths = base ? [base, ...(isCopied ? [mirror + base] : [])] : outer;
    const depth = rest.includes("**") ? Infinity : rest.length;
    return paths.map((path) => ({ text, path, depth }));
  });
  const rootPaths = starts.map(split);
  const exists = (path: readonly string[]): boolean =>
    places.list(`/${path.slice(0, -1).join("/")}`).some((name) => split(name)[0] === path.at(-1));
  const tops = new Map<string, Cursor>();

  function at(path: string): Cursor {
    const segments = split(original(path));
    // The folders above a root are not the project's: a rule for `build` is not about `/build/shop`.
    const root = starts[rootPaths.findIndex((candidate) => startsWith(segments, candidate))] ?? "/";
    const top = tops.get(root) ?? topFor(root);
    tops.set(root, top);
    return segments.reduce((cursor, name) => cursor.into(name), top);
  }

  function topFor(root: string): Cursor {
    const rootPath = split(root);
    const remainders = rules.flatMap(({ base, rest, text, negated }, id) => {
      const start = base ? split(base) : rootPath;
      const isInPlay = startsWith(start, rootPath) || startsWith(rootPath, start);
      return isInPlay ? { id, text, negated, parts: [...start.map(segmentFor), ...rest] } : [];
    });
    return cursorOf(remainders);
  }

  /** Whether something that the pattern covers exists. In a very large folder, it is assumed to. */
  function isFilled({ path, depth }: Named): boolean {
    if (depth === 0) return exists(split(path));
    const queue = [{ path, depth }];
    for (const { path, depth } of queue) {
      if (at(path).rule || queue.length > MAX_SEARCHED) return true;
      const names = depth > 0 ? places.list(path) : [];
      for (const name of names) queue.push({ path: `${path}/${name}`, depth: depth - 1 });
    }
    return false;
  }

  function covers(path: string, whole?: boolean): string | undefined {
    const isWithin = (each: Named): boolean => isInside(places, each.path, path) && isFilled(each);
    return at(path).rule ?? (whole ? named.find(isWithin)?.text : undefined);
  }
  return { covers, at, named };
}

/** Starts paths at `folder`. Rules share folders such as `~/.config`, so each is followed only once. */
function seenFrom(folder: string, places: Places): Places {
  const known = new Map<string, string>();
  function resolve(path: string): string {
    const cutAt = path.lastIndexOf("/");
    const real =
      known.get(path) ??
      (cutAt > 0
        ? places.resolve(`.${path.slice(cutAt)}`, resolve(path.slice(0, cutAt)))
        : places.resolve(path, folder));
    known.set(path, real);
    return real;
  }
  return { ...places, resolve };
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
  const base = places.resolve(start + literal.join("/") || ".");
  const fold = (parts: readonly string[]): string[] => splitFor(places, parts.join("/"));
  const anchored = { text, negated, base, rest: fold(named.slice(literal.length)) };
  if (named === written) return [anchored];
  // A bare name holds at any depth. If the workspace's own is a link, it also holds where that leads.
  return [{ text, negated, rest: fold(segments) }, ...(negated ? [] : [anchored])];
}

function splitFor(places: Places, path: string): string[] {
  return segmentsOf(foldFor(places, path));
}

export function foldFor(places: Places, path: string): string {
  return places.ignoreCase ? path.normalize().toLowerCase() : path;
}

function startsWith(path: readonly string[], prefix: readonly string[]): boolean {
  return prefix.every((segment, index) => path[index] === segment);
}
