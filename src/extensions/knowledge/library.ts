/**
 * The passages in some folders, as they are at this moment. An index that is rebuilt each night
 * enforces yesterday's rules all day. So each query looks at every file's size and times, which is
 * cheap, and reads again only those that changed.
 */

import { type Dirent, existsSync, readdirSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../kernel/outcome.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { describeFileError } from "../../platform/errors.ts";
import { oneAtATime } from "../../platform/queue.ts";
import { stampOf, statOf } from "../../platform/stat.ts";
import { readText } from "../../platform/text.ts";
import type { Match, Retriever } from "./bm25.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { type Dated, settleVersions, type Versions } from "./versions.ts";

interface Shelf {
  readonly folder: string;
  readonly binding: boolean;
}

export interface Found extends Pick<Versions, "conflicts"> {
  /** Never an old version of a rule: a match on that counts for the new one. */
  readonly matches: readonly Match<Passage>[];
  /** Files that cannot be read, and compliance rules that are refused. */
  readonly problems: readonly string[];
}

interface Entry {
  readonly stamp: string;
  readonly modified: number;
  readonly passages: readonly Passage[];
  readonly problems: readonly string[];
}

const DOCUMENT = /\.(md|mdx|markdown|txt)$/i;
/** In bytes. A larger text file is a log or a dump. */
export const LARGEST_DOCUMENT = 10_000_000;
/** A file's times move in ticks, so one read within a tick of its change may change again unseen. */
const TICK_MS = 10;
/** A scan pauses this often, so that timers and other sessions can run. */
const SLICE_MS = 10;

export class Library {
  readonly #shelves: readonly Shelf[];
  readonly #index: Retriever<Passage>;
  readonly #entries = new Map<string, Entry>();
  #versions = settleVersions([]);
  readonly #inTurn = oneAtATime();
  #pauseAt = 0;

  constructor(shelves: readonly Shelf[], index: Retriever<Passage>) {
    this.#shelves = shelves;
    this.#index = index;
  }

  /** One at a time, since sessions with different read rules share the index. */
  search(query: string, mayRead: ToolContext["mayRead"]): Promise<Found> {
    return this.#inTurn(async () => {
      const shelfProblems = await this.#refresh(mayRead);
      const { successors, conflicts } = this.#versions;
      const best = new Map<Passage, number>();
      for (const { item, score } of await this.#index.search(query)) {
        for (const current of successors.get(item) ?? [item]) {
          best.set(current, Math.max(score, best.get(current) ?? 0));
        }
      }
      const matches = [...best].map(([item, score]) => ({ item, score }));
      const fileProblems = [...this.#entries.values()].flatMap((entry) => entry.problems);
      return { matches, conflicts, problems: [...shelfProblems, ...fileProblems] };
    });
  }

  /** Returns what is wrong with the folders themselves. */
  async #refresh(mayRead: ToolContext["mayRead"]): Promise<string[]> {
    const present = new Map<string, Shelf>();
    const problems: string[] = [];
    for (const shelf of this.#shelves) {
      let hasReadable = false;
      for (const path of filesIn(shelf.folder, problems)) {
        await this.#pauseIfDue();
        if (!DOCUMENT.test(path) || !mayRead(path, shelf.folder)) continue;
        present.set(path, shelf);
        hasReadable = true;
      }
      if (!hasReadable) {
        problems.push(`${shelf.folder} has no Markdown or text file that may be read.`);
      }
    }
    let hasChanged = false;
    for (const path of new Set([...this.#entries.keys(), ...present.keys()])) {
      await this.#pauseIfDue();
      const old = this.#entries.get(path);
      const shelf = present.get(path);
      const fresh = shelf && this.#entryFor(path, shelf, old);
      if (fresh === old) continue;
      for (const passage of old?.passages ?? []) await this.#index.remove(passage);
      for (const each of fresh?.passages ?? []) {
        await this.#pauseIfDue();
        await this.#index.add(each, `${each.rule?.id ?? ""} ${each.title}\n${each.text}`);
      }
      if (fresh) this.#entries.set(path, fresh);
      else this.#entries.delete(path);
      hasChanged = true;
    }
    if (hasChanged) this.#versions = settleVersions([...this.#entries.values()].flatMap(dated));
    return problems;
  }

  async #pauseIfDue(): Promise<void> {
    if (performance.now() < this.#pauseAt) return;
    await setImmediate();
    this.#pauseAt = performance.now() + SLICE_MS;
  }

  #entryFor(path: string, { folder, binding }: Shelf, old?: Entry): Entry | undefined {
    const stats = statOf(path);
    if (!stats?.isFile()) return undefined;
    const stamp = stampOf(stats);
    if (stamp === old?.stamp) return old;

    const entry = {
      stamp: Math.abs(Date.now() - stats.ctimeMs) < TICK_MS ? "" : stamp,
      modified: stats.mtimeMs,
    };
    const file = relative(this.#shelves.length > 1 ? join(folder, "..") : folder, path);
    try {
      if (stats.size > LARGEST_DOCUMENT) {
        throw new Error(`${file} is over ${LARGEST_DOCUMENT} bytes, and is left out.`);
      }
      const all = passagesOf(readText(path), file, binding);
      const isRefused = ({ grade, version }: Passage): boolean => binding && !(grade && version);
      const passages = all.filter((each) => !isRefused(each));
      return { ...entry, passages, problems: all.filter(isRefused).map(refusalOf) };
    } catch (error) {
      return { ...entry, passages: [], problems: [messageOf(error)] };
    }
  }

  /** The ids that are of a family that is here: `REF-99`, when there is a `REF-1`. */
  resembling(ids: readonly string[], mayRead: ToolContext["mayRead"]): Promise<string[]> {
    const family = (id: string): string => id.replace(/[\d#]/g, "");
    return this.#inTurn(async () => {
      await this.#refresh(mayRead);
      const passages = [...this.#entries.values()].flatMap((entry) => entry.passages);
      const families = new Set(passages.map(({ id }) => family(id)));
      return ids.filter((id) => families.has(family(id)));
    });
  }
}

function dated({ passages, modified }: Entry): Dated[] {
  return passages.map((passage) => ({ passage, modified }));
}

function refusalOf({ file, line, grade }: Passage): string {
  const lacking = grade ? 'version, such as "v1"' : "grade, such as [MUST]";
  return `${file}:${line} is refused: a compliance rule needs a ${lacking}.`;
}

/** Follows symlinks, but not round in a circle. Whether a file may be read is asked later. */
function* filesIn(folder: string, problems: string[], seen = new Set<string>()): Generator<string> {
  const real = existsSync(folder) && realpathSync(folder);
  if (!real || seen.has(real)) return;
  seen.add(real);
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    problems.push(`${folder} cannot be read: ${describeFileError(error)}.`);
  }
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const kind = entry.isSymbolicLink() ? statOf(path) : entry;
    if (kind?.isDirectory()) yield* filesIn(path, problems, seen);
    else if (kind?.isFile()) yield path;
  }
}
