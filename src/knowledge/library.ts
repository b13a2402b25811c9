/**
 * The passages in some folders, as they are at this moment. An index that is rebuilt each night
 * enforces yesterday's rules all day. So each query looks at every file's size and times, which is
 * cheap, and reads again only those that changed.
 */
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf } from "../kernel/outcome.ts";
import type { ToolContext } from "../kernel/tool.ts";
import { readText } from "../platform/text.ts";
import type { Match, Retriever } from "./bm25.ts";
import { type Passage, passagesOf } from "./passages.ts";

export interface Shelf {
  readonly folder: string;
  readonly binding: boolean;
}

export interface Found {
  /** Never an old version of a rule: a match on that counts for the new one. */
  readonly matches: readonly Match<Passage>[];
  /** For each passage that has replaced another, a sentence that says so. */
  readonly conflicts: ReadonlyMap<Passage, string>;
  /** Files that cannot be read, and compliance rules that are refused. */
  readonly problems: readonly string[];
}

interface Entry {
  readonly stamp: string;
  readonly modified: number;
  readonly passages: readonly Passage[];
  readonly problems: readonly string[];
}

/** In bytes. A larger text file is a log or a dump. */
export const LARGEST_DOCUMENT = 10_000_000;
/** A file's times move in ticks, so one read within a tick of its change may change again unseen. */
const TICK_MS = 10;

export class Library {
  readonly #shelves: readonly Shelf[];
  readonly #index: Retriever<Passage>;
  readonly #entries = new Map<string, Entry>();
  #successors = new Map<Passage, readonly Passage[]>();
  /** What the last look at the folders found wrong with them. */
  #shelfProblems: string[] = [];
  #conflicts = new Map<Passage, string>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(shelves: readonly Shelf[], index: Retriever<Passage>) {
    this.#shelves = shelves;
    this.#index = index;
  }

  /** One at a time, since sessions with different read rules share the index. */
  search(query: string, mayRead: ToolContext["mayRead"]): Promise<Found> {
    const found = this.#queue.then(async () => {
      await this.#refresh(mayRead);
      const best = new Map<Passage, number>();
      for (const { item, score } of await this.#index.search(query)) {
        for (const current of this.#successors.get(item) ?? [item])
          best.set(current, Math.max(score, best.get(current) ?? 0));
      }
      const matches = [...best].map(([item, score]) => ({ item, score }));
      const problems = [
        ...this.#shelfProblems,
        ...[...this.#entries.values()].flatMap((entry) => entry.problems),
      ];
      return { matches, conflicts: this.#conflicts, problems };
    });
    this.#queue = found.catch(() => {});
    return found;
  }

  async #refresh(mayRead: ToolContext["mayRead"]): Promise<void> {
    const present = new Map<string, Shelf>();
    this.#shelfProblems = [];
    for (const shelf of this.#shelves) {
      const readable = documentsIn(shelf.folder).filter((path) => mayRead(path, shelf.folder));
      for (const path of readable) present.set(path, shelf);
      if (readable.length === 0)
        this.#shelfProblems.push(`${shelf.folder} has no Markdown or text file that may be read.`);
    }
    let hasChanged = false;
    for (const path of new Set([...this.#entries.keys(), ...present.keys()])) {
      const [old, shelf] = [this.#entries.get(path), present.get(path)];
      const fresh = shelf && this.#entryFor(path, shelf, old);
      if (fresh === old) continue;
      for (const passage of old?.passages ?? []) await this.#index.remove(passage);
      for (const each of fresh?.passages ?? [])
        await this.#index.add(each, `${each.rule?.id ?? ""} ${each.title}\n${each.text}`);
      if (fresh) this.#entries.set(path, fresh);
      else this.#entries.delete(path);
      hasChanged = true;
    }
    if (hasChanged) this.#settleVersions();
  }

  #entryFor(path: string, { folder, binding }: Shelf, old?: Entry): Entry | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
    if (stamp === old?.stamp) return old;

    const entry = {
      stamp: Math.abs(Date.now() - stats.ctimeMs) < TICK_MS ? "" : stamp,
      modified: stats.mtimeMs,
    };
    const file = relative(this.#shelves.length > 1 ? join(folder, "..") : folder, path);
    try {
      if (stats.size > LARGEST_DOCUMENT)
        throw new Error(`${file} is over ${LARGEST_DOCUMENT} bytes, and is left out.`);
      const all = passagesOf(readText(path), file, binding);
      const isRefused = ({ grade, version }: Passage): boolean => binding && !(grade && version);
      const refusal = ({ line, grade }: Passage): string =>
        `${file}:${line} is refused: a compliance rule needs a ${grade ? 'version, such as "v1"' : "grade, such as [MUST]"}.`;
      return {
        ...entry,
        passages: all.filter((each) => !isRefused(each)),
        problems: all.filter(isRefused).map(refusal),
      };
    } catch (error) {
      return { ...entry, passages: [], problems: [messageOf(error)] };
    }
  }

  #settleVersions(): void {
    const dated = [...this.#entries.values()].flatMap(({ passages, modified }) =>
      passages.filter(({ rule }) => rule).map((passage) => ({ passage, modified })),
    );
    // The newest first. A plain document never replaces a compliance rule.
    dated.sort(
      ({ passage: a, modified: aTime }, { passage: b, modified: bTime }) =>
        Number(b.binding) - Number(a.binding) ||
        (b.version ?? "").localeCompare(a.version ?? "", "en", { numeric: true }) ||
        bTime - aTime ||
        (b.rule?.line ?? 0) - (a.rule?.line ?? 0),
    );
    const newest = new Map<string | undefined, Passage[]>();
    [this.#successors, this.#conflicts] = [new Map(), new Map()];
    for (const { passage } of dated) {
      const parts = newest.get(passage.rule?.id) ?? [];
      newest.set(passage.rule?.id, parts);
      const [winner = passage] = parts;
      if (winner.file === passage.file && winner.rule?.line === passage.rule?.line) {
        parts.push(passage);
        continue;
      }
      this.#successors.set(passage, parts);
      if (this.#conflicts.has(winner)) continue;
      this.#conflicts.set(
        winner,
        `${winner.rule?.id} has two versions: ${placeOf(winner)} replaces ${placeOf(passage)}.`,
      );
    }
  }

  /** Whether an id is of a family that is here: `REF-99`, when there is a `REF-1`. */
  resembles(id: string): boolean {
    const family = (each: string): string => each.replace(/[\d#]/g, "");
    return [...this.#entries.values()].some(({ passages }) =>
      passages.some((each) => family(each.id) === family(id)),
    );
  }
}

export function placeOf({ file, line, version }: Passage): string {
  return `${file}:${line}${version ? ` v${version}` : ""}`;
}

/** Follows links, but not round in a circle. Whether what they lead to may be read is asked later. */
function documentsIn(folder: string, seen = new Set<string>()): string[] {
  if (!existsSync(folder) || seen.size === seen.add(realpathSync(folder)).size) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    const kind = entry.isSymbolicLink() && existsSync(path) ? statSync(path) : entry;
    if (kind.isDirectory()) return documentsIn(path, seen);
    return kind.isFile() && /\.(md|mdx|markdown|txt)$/i.test(entry.name) ? [path] : [];
  });
}
