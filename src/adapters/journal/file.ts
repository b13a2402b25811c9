/**
 * Keeps each session in a file that only grows. The writes are synchronous, so an event is in the
 * file before anybody hears of it, and a kill at any instant tears at most the last line. Only
 * the sync waits for the disk, and it does so on another thread.
 */

import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { codedError, unlessThrown } from "../../governance/errors.ts";
import type { Event } from "../../kernel/record/events.ts";
import { PRIVATE } from "../../platform/atomic.ts";
import { sha256 } from "../../platform/hash.ts";
import { isLocked, LockedError, lock } from "../../platform/lock.ts";
import { inBatches, oneAtATime } from "../../platform/queue.ts";
import { keep, retrieve } from "../../platform/vault.ts";
import type { Journal, Paced } from "../../session/journal.ts";
import {
  type Contents,
  FORMAT_VERSION,
  type JournalRecord,
  parseJournal,
  SESSION_NAME,
} from "./format.ts";
import { summariesIn } from "./summaries.ts";

/**
 * The files share this many queues for their syncs. Node handles all finished syncs before it runs a
 * timer, so a thousand at once would stall the event loop.
 */
const SYNCS_AT_ONCE = 16;
const queues: OpenFile["inTurn"][] = [];
/** A session's first writes take about a millisecond, so a thousand starts would stall it too. */
const STARTS_AT_ONCE = 20;

/** Its methods throw with a message for the user: damage, a newer format, another writer. */
export function fileJournal(folder: string, { workspace = process.cwd() } = {}): Journal {
  const files = new Map<string, OpenFile>();
  function fileOf(session: string): OpenFile {
    const file = files.get(session);
    if (!file) throw new Error(`the session "${session}" is not open`);
    return file;
  }
  const paced: Paced = { turnToStart: inBatches(STARTS_AT_ONCE) };
  return {
    ...paced,
    open(session) {
      const paths = sessionPaths(resolve(folder), session);
      let release = (): void => {};
      try {
        release = lock(paths.lock);
        const { records, lastHash, size } = readAndMend(paths.journal);
        const events = records.map((record) => exactEvent(record, paths));
        const inTurn = nextQueue();
        files.set(session, { paths, release, inTurn, lastHash, size, syncedSize: 0 });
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
      const isSynced = file.handle === undefined || file.syncedSize === file.size;
      return isSynced ? undefined : file.inTurn(() => syncFile(file));
    },
    close(session) {
      const file = files.get(session);
      file?.release();
      files.delete(session);
      // A sync that nobody waits for any more may still be using the handle.
      const handle = file?.handle;
      return handle === undefined ? undefined : file?.inTurn(async () => fs.closeSync(handle));
    },
    *unsettled() {
      const summaries = summariesIn(resolve(folder)).filter(({ isSettled }) => !isSettled);
      for (const session of summaries.map(({ name }) => name).sort()) {
        const paths = sessionPaths(resolve(folder), session);
        const events = readableEvents(paths);
        if (events) yield { session, events, isHeld: isLocked(paths.lock) };
      }
    },
  };
}

interface OpenFile {
  readonly paths: SessionPaths;
  /** Releases the session's lock. */
  release(): void;
  readonly inTurn: ReturnType<typeof oneAtATime>;
  /** Opened at the first append, so that a session in which nothing happens leaves no file. */
  handle?: number;
  size: number;
  lastHash: string;
  lastSeq?: number;
  /** The size at the last sync. It is 0 before the first. */
  syncedSize: number;
}

interface SessionPaths {
  readonly journal: string;
  /** Unmasked events, and what files held before they were changed. */
  readonly vault: string;
  readonly lock: string;
}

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

/** Returns `undefined` for a damaged session. It cannot be opened, so no call in it can be decided. */
function readableEvents(paths: SessionPaths): Event[] | undefined {
  const { records, damage } = parseJournal(fs.readFileSync(paths.journal), paths.journal);
  if (damage) return undefined;
  return unlessThrown(() => records.map((record) => exactEvent(record, paths)));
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
  file.handle ??= fs.openSync(file.paths.journal, "a", PRIVATE.file);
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
}

function nextQueue(): OpenFile["inTurn"] {
  const queue = (queues.length === SYNCS_AT_ONCE && queues.shift()) || oneAtATime();
  queues.push(queue);
  return queue;
}

async function syncFile(file: OpenFile): Promise<void> {
  // What is appended during the sync may not be covered by it, so the size is taken first.
  const { handle, size, paths } = file;
  if (handle === undefined) return;
  await promisify(fs.fdatasync)(handle);
  if (fs.fstatSync(handle).nlink === 0) throw new Error(`${paths.journal} was deleted`);
  // A file's name is stored in its folder. Some file systems cannot sync a folder.
  if (file.syncedSize === 0) await syncFolder(dirname(paths.journal)).catch(() => {});
  file.syncedSize = size;
}

async function syncFolder(path: string): Promise<void> {
  const folder = await fs.promises.open(path);
  await folder.sync().finally(() => folder.close());
}
