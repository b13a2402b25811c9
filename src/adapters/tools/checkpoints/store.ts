/**
 * Keeps files' bytes in a Git directory of Bridle's own. Only Git's objects are used, and no index
 * or tree, so attributes, line endings and nested repositories have no say.
 */
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE } from "../../../platform/atomic.ts";
import { git } from "../../../platform/git.ts";
import { type Entry, isFile } from "./snapshot.ts";

/** Files are fetched in groups of about this size, so that memory stays bounded. */
const GROUP_BYTES = 32e6;

export class Store {
  readonly #folder: string;
  readonly #workspace: string;

  constructor(folder: string, workspace: string) {
    this.#folder = folder;
    this.#workspace = workspace;
  }

  get exists(): boolean {
    return existsSync(join(this.#folder, "objects"));
  }

  /** Stores each file whose entry has no `content` yet, and gives it one. */
  async put(entries: Iterable<readonly [string, Entry]>, signal?: AbortSignal): Promise<void> {
    if (!this.exists) {
      mkdirSync(this.#folder, { recursive: true, mode: PRIVATE.folder });
      await this.#git(["init", "--bare", "--quiet", "--template="], "", signal);
    }
    const files: (readonly [string, Entry])[] = [];
    for (const each of entries)
      if (each[1].content === undefined && isFile(each[1])) files.push(each);
    if (files.length === 0) return;
    const paths = files.map(([path]) => `${quoted(path)}\n`).join("");
    const args = ["hash-object", "-w", "--no-filters", "--stdin-paths"];
    const ids = (await this.#git(args, paths, signal)).toString().split("\n");
    for (const [index, [, entry]] of files.entries()) entry.content = ids[index];
  }

  /** Yields each entry's bytes, in order. It yields `undefined` for what the store has lost. */
  async *get(entries: readonly Entry[]): AsyncGenerator<Buffer | undefined> {
    for (const group of inGroups(entries)) {
      const ids = group.map(({ content }) => `${content}\n`).join("");
      let rest = await this.#git(["cat-file", "--batch"], ids);
      for (const _ of group) {
        const start = rest.indexOf("\n") + 1;
        const size = / blob (\d+)\n/.exec(rest.toString("latin1", 0, start))?.[1];
        yield size === undefined ? undefined : rest.subarray(start, start + Number(size));
        rest = rest.subarray(size === undefined ? start : start + Number(size) + 1);
      }
    }
  }

  #git(args: readonly string[], input: string, signal?: AbortSignal): Promise<Buffer> {
    return git(args, { cwd: this.#workspace, env: { GIT_DIR: this.#folder }, input, signal });
  }
}

function inGroups(entries: readonly Entry[]): Entry[][] {
  const groups: Entry[][] = [];
  let bytes = Infinity;
  for (const entry of entries) {
    if (bytes + entry.size > GROUP_BYTES) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)?.push(entry);
    bytes += entry.size;
  }
  return groups;
}

/** A name may hold a line break or a quote. Git reads it as C would. */
function quoted(path: string): string {
  const octal = (character: string): string =>
    `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${path.replace(/["\\\n\r]/g, octal)}"`;
}
