/**
 * A model writes a file from what it read, and would erase what somebody saved in between. So each
 * session keeps a hash of every file that it has read, and `write_file` compares it with the disk.
 */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ToolContext } from "../../kernel/tool.ts";
import { writeAtomic } from "../../platform/atomic.ts";
import { sha256 } from "../../platform/hash.ts";

type FolderOf = (session: string) => string;
/** A sub-agent has a conversation of its own, so its parent has not seen what it reads. */
type Reader = Pick<ToolContext, "session"> & { readonly agent?: string };

export class Seen {
  readonly #backups: FolderOf | undefined;
  readonly #unsaved = new Map<string, string>();

  constructor(backups?: FolderOf) {
    this.#backups = backups;
  }

  /** Returns `undefined` if the session never read the file. */
  get({ session, agent }: Reader, real: string): string | undefined {
    const name = nameFor({ session, agent }, real);
    if (this.#unsaved.has(name)) return this.#unsaved.get(name);
    const path = this.#backups && join(this.#backups(session), name);
    if (path && existsSync(path)) return readFileSync(path, "utf8");
    // A sub-agent that has not read the file works from what its parent saw.
    return agent && this.get({ session }, real);
  }

  set(reader: Reader, real: string, bytes: Uint8Array | undefined): void {
    const hash = bytes ? sha256(bytes) : "none";
    if (this.get(reader, real) === hash) return;
    const name = nameFor(reader, real);
    this.#unsaved.set(name, hash);
    if (!this.#backups) return;
    try {
      writeAtomic(join(this.#backups(reader.session), name), hash, { secret: true });
      this.#unsaved.delete(name);
    } catch {
      // A full disk must not stop a read. The hash stays in memory.
    }
  }

  /** Follows the session's own change, unless that was made on top of one that it has not seen. */
  follow(reader: Reader, real: string, before?: Uint8Array, after?: Uint8Array): void {
    const known = this.get(reader, real);
    if (known && (!before || known === sha256(before))) this.set(reader, real, after);
  }
}

function nameFor({ session, agent }: Reader, real: string): string {
  return `read-${sha256([session, agent ?? [], real].flat().join("\0"))}`;
}
