/**
 * Keeps each session in a file that only grows. The writes are synchronous, so an event is in the
 * file before anybody hears of it, and a kill at any instant tears at most the last line.
 */

import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { codedError } from "../kernel/outcome.ts";
import { PRIVATE, syncFolder } from "../platform/atomic.ts";
import { sha256 } from "../platform/hash.ts";
import { isLocked, LockedError, lock } from "../platform/lock.ts";
import { namesIn } from "../platform/places.ts";
import { keep, retrieve } from "../platform/vault.ts";
import type { Event } from "../session/events.ts";
import type { Journal } from "../session/journal.ts";
import { type Contents, FORMAT_VERSION, type JournalRecord, parseJournal } from "./format.ts";

/** Its methods throw with a message for the user: damage, a newer format, another writer. */
export function fileJournal(folder: string, { workspace = process.cwd() } = {}): Journal {
  const files = new Map<string, OpenFile>();
  function fileOf(session: string): OpenFile {
    const file = files.get(session);
    if (!file) throw new Error(`the session "${session}" is not open`);
    return file;
  }
  return {
    open(session) {
      const paths = sessionPaths(resolve(folder), session);
      let release = (): void => {};
      try {
        release = lock(paths.lock);
        const { records, lastHash, size } = readAndMend(paths.journal);
        const events = records.map((record) => exactEvent(record, paths));
        files.set(session, { paths, release, lastHash, size, isSynced: true });
        return events;
      } catch (error) {
        release();
        if (!(error instanceof LockedError)) throw error;
        throw codedError("session_busy", `The session "${session}" is in use: ${error.message}`);
      }
    },
    append(session, event, exact) {
      const file = fileOf(session);
      // A second copy would have another `prev`, and so would not be seen as a repeat.
      if (event.seq !== undefined && event.seq === file.lastSeq) return;
      const header = file.size === 0 && { version: FORMAT_VERSION, workspace };
      const kept = exact && keep(file.paths.vault, JSON.stringify(exact));
      appendLine(file, JSON.stringify({ ...event, ...header, exact: kept, prev: file.lastHash }));
      file.lastSeq = event.seq;
    },
    sync(session) {
      const file = fileOf(session);
      if (file.handle === undefined || file.isSynced) return;
      fs.fdatasyncSync(file.handle);
      const isDeleted = fs.fstatSync(file.handle).nlink === 0;
      if (isDeleted) throw new Error(`${file.paths.journal} was deleted`);
      file.isSynced = true;
    },
    close(session) {
      const file = files.get(session);
      if (file?.handle !== undefined) fs.closeSync(file.handle);
      file?.release();
      files.delete(session);
    },
    *unsettled() {
      for (const file of namesIn(folder).filter((name) => name.endsWith(".jsonl"))) {
        const session = basename(file, ".jsonl");
        if (!SESSION_NAME.test(session)) continue;
        const paths = sessionPaths(resolve(folder), session);
        const { records, damage } = parseJournal(fs.readFileSync(paths.journal), paths.journal);
        // A damaged session cannot be opened, so none of its calls can be decided.
        if (damage) continue;
        const events = records.map((record) => exactEvent(record, paths));
        yield { session, events, isHeld: isLocked(paths.lock) };
      }
    },
  };
}

interface OpenFile {
  readonly paths: SessionPaths;
  /** Releases the session's lock. */
  release(): void;
  /** Opened at the first append, so that a session in which nothing happens leaves no file. */
  handle?: number;
  size: number;
  lastHash: string;
  lastSeq?: number;
  isSynced: boolean;
}

interface SessionPaths {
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

/** Moves a torn last line to a file of its own, so that the next record starts on a new line. */
function readAndMend(path: string): Pick<Contents, "records" | "lastHash"> & { size: number } {
  if (!fs.existsSync(path)) return { records: [], lastHash: "", size: 0 };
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
  return { records, lastHash, size: fs.statSync(path).size };
}

function appendLine(file: OpenFile, line: string): void {
  if (file.handle === undefined) {
    const handle = fs.openSync(file.paths.journal, "a", PRIVATE.file);
    syncFolder(dirname(file.paths.journal));
    file.handle = handle;
  }
  const bytes = Buffer.from(`${line}\n`);
  try {
    fs.writeFileSync(file.handle, bytes);
  } catch (error) {
    // A full disk may take half a line. The next record must not be glued to that.
    fs.ftruncateSync(file.handle, file.size);
    throw error;
  }
  file.size += bytes.length;
  file.lastHash = sha256(bytes.subarray(0, -1));
  file.isSynced = false;
}
