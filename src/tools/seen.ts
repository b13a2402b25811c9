/**
 * A model writes a file from what it read, and would erase what somebody saved in between. So each
 * session keeps a hash of every file that it has read, and `write_file` compares it with the disk.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../platform/atomic.ts";
import { sha256 } from "../platform/hash.ts";

type FolderOf = (session: string) => string;

export class Seen {
  readonly #backups: FolderOf | undefined;
  readonly #unsaved = new Map<string, string>();

  constructor(backups?: FolderOf) {
    this.#backups = backups;
  }

  /** Returns `undefined` if the session never read the file. */
  get(session: string, real: string): string | undefined {
    const name = nameFor(session, real);
    if (!this.#backups || this.#unsaved.has(name)) return this.#unsaved.get(name);
    const path = join(this.#backups(session), name);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }

  set(session: string, real: string, bytes: Uint8Array | undefined): void {
    const hash = bytes ? sha256(bytes) : "none";
    if (this.get(session, real) === hash) return;
    const name = nameFor(session, real);
    this.#unsaved.set(name, hash);
    if (!this.#backups) return;
    try {
      writeAtomic(join(this.#backups(session), name), hash, { secret: true });
      this.#unsaved.delete(name);
    } catch {
      // A full disk must not stop a read. The hash stays in memory.
    }
  }

  /** Follows the session's own change, unless that was made on top of one that it has not seen. */
  follow(session: string, real: string, before?: Uint8Array, after?: Uint8Array): void {
    const known = this.get(session, real);
    if (known && (!before || known === sha256(before))) this.set(session, real, after);
  }
}

function nameFor(session: string, real: string): string {
  return `read-${sha256(`${session}\0${real}`)}`;
}
