/**
 * Keeps each session in a file that only grows. The writes are synchronous, so an event is in the
 * file before anybody hears of it, and a kill at any instant tears at most the last line. Only
 * the sync waits for the disk, and it does so on another thread.
 */

import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { codedError } from "../../governance/errors.ts";
import { PRIVATE } from "../../platform/atomic.ts";
import { codeOf, describeFileError } from "../../platform/errors.ts";
import { sha256 } from "../../platform/hash.ts";
import { isLocked, LockedError, lock } from "../../platform/lock.ts";
import { inBatches, oneAtATime } from "../../platform/queue.ts";
import { keep } from "../../platform/vault.ts";
import type { Journal, Paced } from "../../session/journal.ts";
import { FORMAT_VERSION } from "./format.ts";
import { eventsAt, eventsIn, mendEnd, type SessionPaths, sessionPaths, verify } from "./reading.ts";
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
        const scan = verify(paths);
        const { size } = mendEnd(paths.journal, scan);
        const { lastHash } = scan;
        files.set(session, { paths, release, inTurn: nextQueue(), lastHash, size, syncedSize: 0 });
        return { [Symbol.iterator]: () => eventsIn(paths, scan) };
      } catch (error) {
        release();
        if (!(error instanceof LockedError)) throw cannotKeep(error, folder);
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
      for (const { name: session, spans } of summaries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const paths = sessionPaths(resolve(folder), session);
        // For a damaged session, it is reading the events that throws.
        const read = () => (spans ? eventsAt(paths, spans) : eventsIn(paths, verify(paths)));
        const events = { [Symbol.iterator]: read };
        yield { session, events, isHeld: isLocked(paths.lock) };
      }
    },
  };
}

/** The system's own message names a lock file, which says nothing to a user. */
function cannotKeep(error: unknown, folder: string): unknown {
  if (!codeOf(error)) return error;
  const wayOut = "Make that folder writable, or choose another (BRIDLE_HOME, on the command line).";
  return new Error(`Sessions cannot be kept in ${folder}: ${describeFileError(error)}. ${wayOut}`);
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
