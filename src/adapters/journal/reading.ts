/** Reads a session's file back, a line at a time, so that memory follows the state and not the file. */
import fs from "node:fs";
import { join } from "node:path";
import type { Event } from "../../kernel/record/events.ts";
import { PRIVATE } from "../../platform/atomic.ts";
import { byteLines, chunksOf } from "../../platform/lines.ts";
import { retrieve } from "../../platform/vault.ts";
import {
  type JournalRecord,
  parseRecord,
  type Scan,
  SESSION_NAME,
  type Span,
  scanJournal,
} from "./format.ts";

export interface SessionPaths {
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

/** Throws if the file or one of its private copies is damaged. */
export function verify(paths: SessionPaths): Scan {
  const { journal } = paths;
  if (!fs.existsSync(journal)) return { lastHash: "", wholeBytes: 0 };
  const scan = scanJournal(chunksOf(journal), journal, (record) => exactEvent(record, paths));
  if (scan.damage) throw new Error(scan.damage);
  return scan;
}

/** The events in the bytes that `verify` has found whole. */
export function* eventsIn(paths: SessionPaths, { wholeBytes }: Scan): Generator<Event> {
  if (wholeBytes === 0) return;
  for (const { line } of byteLines(chunksOf(paths.journal, 0, wholeBytes))) {
    yield exactEvent(parseRecord(line) as JournalRecord, paths);
  }
}

export function* eventsAt(paths: SessionPaths, spans: readonly Span[]): Generator<Event> {
  for (const [start, end] of spans) {
    const line = Buffer.concat([...chunksOf(paths.journal, start, end)]);
    yield exactEvent(parseRecord(line) as JournalRecord, paths);
  }
}

/** Moves a torn last line to a file of its own, so that the next record starts on a new line. */
export function mendEnd(path: string, { wholeBytes }: Scan): { size: number } {
  if (!fs.existsSync(path)) return { size: 0 };
  const rest = Buffer.concat([...chunksOf(path, wholeBytes)]);
  if (rest.toString().trim() !== "") {
    const torn = Buffer.concat([rest, Buffer.from("\n")]);
    fs.appendFileSync(`${path}.torn`, torn, { mode: PRIVATE.file });
  }
  if (rest.length > 0) fs.truncateSync(path, wholeBytes);
  const [last] = chunksOf(path, Math.max(wholeBytes - 1, 0));
  if (last && last[0] !== 0x0a) fs.appendFileSync(path, "\n");
  return { size: fs.statSync(path).size };
}
