/**
 * Keeps each session in a file that only grows. The writes are synchronous, so an event is in the
 * file before anybody hears of it, and a kill at any instant tears at most the last line.
 */

import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PRIVATE, syncFolder } from "../platform/atomic.ts";
import { sha256 } from "../platform/hash.ts";
import { LockedError, lock } from "../platform/lock.ts";
import { keep, retrieve } from "../platform/vault.ts";
import type { Event } from "../session/events.ts";
import type { Journal } from "../session/journal.ts";
import { FORMAT_VERSION, type JournalRecord, parseJournal } from "./format.ts";

/** Its methods throw with a message for the user: damage, a newer format, another writer. */
export function fileJournal(folder: string, { workspace = process.cwd() } = {}): Journal {
  const files = new Map<string, JournalFile>();
  const fileOf = (session: string): JournalFile => {
    const file = files.get(session);
    if (!file) throw new Error(`the session "${session}" is not open`);
    return file;
  };
  return {
    open(session) {
      const file = new JournalFile(sessionPaths(resolve(folder), session), workspace);
      const events = file.open(session);
      files.set(session, file);
      return events;
    },
    append: (session, event, exact) => fileOf(session).append(event, exact),
    sync: (session) => fileOf(session).sync(),
    close(session) {
      files.get(session)?.close();
      files.delete(session);
    },
  };
}

export interface SessionPaths {
  readonly journal: string;
  /** Unmasked events, and what files held before they were changed. */
  readonly vault: string;
  readonly lock: string;
}

export const SESSION_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@+ -]{0,63}$/u;

export function sessionPaths(folder: string, session: string): SessionPaths {
  if (!SESSION_NAME.test(session)) {
    const rule =
      "Use up to 64 letters, digits, spaces and - _ . @ +, starting with a letter or digit.";
    throw new Error(`"${session}" cannot be the name of a session. ${rule}`);
  }
  const base = join(folder, session);
  return { journal: `${base}.jsonl`, vault: `${base}.private`, lock: `${base}.lock` };
}

/** The event as it really was. Masked text must never be what a tool is run with. */
export function exactEvent(record: JournalRecord, { vault }: SessionPaths): Event {
  return record.exact ? JSON.parse(retrieve(vault, record.exact).toString()) : record;
}

class JournalFile {
  readonly #paths: SessionPaths;
  readonly #workspace: string;
  #release = (): void => {};
  /** Opened at the first append, so that a session in which nothing happens leaves no file. */
  #handle: number | undefined;
  #size = 0;
  #lastHash = "";
  #isSynced = true;

  constructor(paths: SessionPaths, workspace: string) {
    this.#paths = paths;
    this.#workspace = workspace;
  }

  open(session: string): Event[] {
    try {
      this.#release = lock(this.#paths.lock);
      return this.#read().map((record) => exactEvent(record, this.#paths));
    } catch (error) {
      this.close();
      if (!(error instanceof LockedError)) throw error;
      throw new Error(`The session "${session}" is in use: ${error.message}`);
    }
  }

  append(event: Event, exact?: Event): void {
    const header = this.#size === 0 && { version: FORMAT_VERSION, workspace: this.#workspace };
    const kept = exact && keep(this.#paths.vault, JSON.stringify(exact));
    const line = JSON.stringify({ ...event, ...header, exact: kept, prev: this.#lastHash });
    const bytes = Buffer.from(`${line}\n`);
    this.#handle ??= this.#create();
    try {
      fs.writeFileSync(this.#handle, bytes);
    } catch (error) {
      // A full disk may take half a line. The next record must not be glued to that.
      fs.ftruncateSync(this.#handle, this.#size);
      throw error;
    }
    this.#size += bytes.length;
    this.#lastHash = sha256(bytes.subarray(0, -1));
    this.#isSynced = false;
  }

  sync(): void {
    if (this.#handle === undefined || this.#isSynced) return;
    fs.fdatasyncSync(this.#handle);
    if (fs.fstatSync(this.#handle).nlink === 0) {
      throw new Error(`${this.#paths.journal} was deleted`);
    }
    this.#isSynced = true;
  }

  close(): void {
    if (this.#handle !== undefined) fs.closeSync(this.#handle);
    this.#handle = undefined;
    this.#release();
  }

  #read(): readonly JournalRecord[] {
    const path = this.#paths.journal;
    if (!fs.existsSync(path)) return [];
    const bytes = fs.readFileSync(path);
    const { records, lastHash, wholeBytes, damage } = parseJournal(bytes, path);
    if (damage) throw new Error(damage);

    if (wholeBytes < bytes.length) {
      const torn = Buffer.concat([bytes.subarray(wholeBytes), Buffer.from("\n")]);
      fs.appendFileSync(`${path}.torn`, torn, { mode: PRIVATE.file });
      fs.truncateSync(path, wholeBytes);
    } else if (bytes.length > 0 && bytes.at(-1) !== 0x0a) {
      fs.appendFileSync(path, "\n");
    }
    this.#size = fs.statSync(path).size;
    this.#lastHash = lastHash;
    return records;
  }

  #create(): number {
    const handle = fs.openSync(this.#paths.journal, "a", PRIVATE.file);
    syncFolder(dirname(this.#paths.journal));
    return handle;
  }
}
