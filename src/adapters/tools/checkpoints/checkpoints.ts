/**
 * Makes a command reversible, so that it can be judged by what it did and not by its spelling. The
 * files are recorded before it runs, and compared when it ends. The difference is what undo needs.
 */
import fs from "node:fs";
import { join } from "node:path";
import { unlessThrown } from "../../../governance/errors.ts";
import type { Places } from "../../../governance/paths/index.ts";
import type { PathMap } from "../../../governance/paths/path-map.ts";
import { PRIVATE, writeAtomic } from "../../../platform/atomic.ts";
import { type Difference, differenceOf } from "./difference.ts";
import { type Entry, excessOf, look, type Snapshot } from "./snapshot.ts";
import { Store } from "./store.ts";

/** What undo finds. `isPartial` says that the process ended before the command's end was seen. */
export type Recorded = Difference & { readonly isPartial?: boolean };

/** One session's checkpoints. */
export class Checkpoints {
  readonly store: Store;
  readonly #folder: string;
  readonly #workspace: string;
  readonly #unfinished = new Map<string, Promise<unknown>>();
  #last: Snapshot | undefined;
  #lastText: { readonly of: Snapshot; readonly text: Buffer } | undefined;

  constructor(backups: string, { workspace }: Places) {
    this.#folder = join(backups, "checkpoints");
    this.#workspace = workspace;
    this.store = new Store(join(backups, "checkpoints.git"), workspace);
  }

  /** Records the files. Rejects, with the cause, if it cannot. Returns the function to call afterwards. */
  async take(id: string, map?: PathMap, signal?: AbortSignal): Promise<() => Promise<Difference>> {
    if (!this.store.exists) this.#last = undefined;
    // A file may vanish between the look and the read.
    const before = await this.#record(map, signal).catch(() => this.#record(map, signal));
    if (this.#lastText?.of !== before) {
      this.#lastText = { of: before, text: Buffer.from(this.#textOf(before)) };
    }
    fs.mkdirSync(this.#folder, { recursive: true, mode: PRIVATE.folder });
    fs.writeFileSync(join(this.#folder, `${id}.before`), this.#lastText.text, {
      mode: PRIVATE.file,
    });
    let settle = (): void => {};
    this.#unfinished.set(
      id,
      new Promise<void>((resolve) => {
        settle = resolve;
      }),
    );
    return () =>
      this.#finish(id, before, map).finally(() => {
        this.#unfinished.delete(id);
        settle();
      });
  }

  /** Returns `undefined` if the checkpoint has been deleted. */
  async recorded(id: string, map?: PathMap): Promise<Recorded | undefined> {
    // A command that timed out ends a moment after its call.
    await this.#unfinished.get(id);
    const read = (name: string): unknown =>
      unlessThrown(() => JSON.parse(fs.readFileSync(join(this.#folder, name), "utf8")));
    const whole = read(`${id}.json`) as Difference | undefined;
    const lists = whole ? undefined : (read(`${id}.before`) as [string, Entry][][] | undefined);
    if (!lists) return whole;

    const [entries = new Map(), skipped = new Map()] = lists.map(
      (list) => new Map(list.map(([path, entry]) => [this.#workspace + path, entry])),
    );
    const before = { entries, skipped };
    const { changes, stays } = differenceOf(
      this.#workspace,
      before,
      await this.#lookAfter(before, map),
    );
    // Someone may have saved a file since, so only what is missing can safely be put back.
    const others = changes.filter(({ after }) => after).map(({ path }) => path);
    return {
      changes: changes.filter(({ after }) => !after),
      stays: [...others, ...stays],
      isPartial: true,
    };
  }

  async #record(map?: PathMap, signal?: AbortSignal): Promise<Snapshot> {
    const snapshot = look(this.#workspace, { map, last: this.#last });
    const excess = excessOf(snapshot);
    if (excess) throw new Error(excess);
    await this.store.put(snapshot.entries, signal);
    this.#last = snapshot;
    return snapshot;
  }

  async #finish(id: string, before: Snapshot, map?: PathMap): Promise<Difference> {
    this.#last = await this.#lookAfter(before, map);
    const difference = differenceOf(this.#workspace, before, this.#last);
    const text = JSON.stringify(difference);
    const path = join(this.#folder, `${id}.json`);
    // Waiting for the disk is worth it only if there is something to put back.
    if (difference.changes.length > 0) writeAtomic(path, text, { secret: true });
    else fs.writeFileSync(path, text, { mode: PRIVATE.file });
    fs.rmSync(join(this.#folder, `${id}.before`));
    return difference;
  }

  /** A file that cannot be stored goes by its times, which is enough to take its change back. */
  async #lookAfter(before: Snapshot, map?: PathMap): Promise<Snapshot> {
    const after = look(this.#workspace, { map, last: before, isAfter: true });
    if (after !== before && !excessOf(after)) await this.store.put(after.entries).catch(() => {});
    return after;
  }

  /** Its paths leave out the workspace, which may have moved by the time that they are read. */
  #textOf({ entries, skipped }: Snapshot): string {
    const { length } = this.#workspace;
    const listOf = (map: Snapshot["entries"]): unknown[] =>
      [...map].map(([path, entry]) => [path.slice(length), entry]);
    return JSON.stringify([listOf(entries), listOf(skipped)]);
  }
}
