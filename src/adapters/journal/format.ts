/**
 * A journal on disk: one event to a line, each holding the hash of the line before. That shows
 * damage, and an edit by someone who did not bother to redo the hashes. It has no secret, so it
 * proves nothing against someone who did, and it cannot show a change to the very end.
 */

import type { Event } from "../../kernel/record/events.ts";
import { sha256 } from "../../platform/hash.ts";
import { byteLines } from "../../platform/lines.ts";
import { jsonIn } from "../../schema/loose.ts";
import { isObject } from "../../schema/values.ts";

/** Version 2 only adds events and fields. A reader of version 1 would ignore some that restrict. */
export const FORMAT_VERSION = 2;

export const SESSION_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@+ -]{0,63}$/u;

export type JournalRecord = Event & {
  /** The SHA-256 of the line before, without its line break. Empty in the first. */
  readonly prev: string;
  /** Names the unmasked event in the session's private folder. */
  readonly exact?: string;
  /** In the first record only. */
  readonly version?: number;
  readonly workspace?: string;
};

/** Where a record begins and ends in its file. */
export type Span = readonly [start: number, end: number];

export interface Scan {
  readonly lastHash: string;
  /** The bytes that hold whole records. What follows them is blank, or was torn by a crash. */
  readonly wholeBytes: number;
  readonly damage?: string;
}

export interface Contents extends Scan {
  /** Up to the damage, if there is any. */
  readonly records: readonly JournalRecord[];
}

const decoder = new TextDecoder();

/** Checks the chain, and hands over each record up to any damage. It holds one line at a time. */
export function scanJournal(
  chunks: Iterable<Buffer>,
  path: string,
  take: (record: JournalRecord, span: Span) => void,
): Scan {
  let [lastHash, wholeBytes, count] = ["", 0, 0];
  let hasGap = false;
  for (const { line, size } of byteLines(chunks)) {
    const record = parseRecord(line);
    // An editor may leave blank lines at the end. Before another record, one is damage.
    const isBlank = !record && decoder.decode(line).trim() === "";
    hasGap ||= isBlank;
    if (isBlank || (!record && size === line.length)) continue;
    const problem = problemWith(hasGap ? undefined : record, ++count, lastHash);
    if (problem || !record) return { lastHash, wholeBytes, damage: `${path}${problem}` };
    take(record, [wholeBytes, wholeBytes + size]);
    lastHash = sha256(line);
    wholeBytes += size;
  }
  return { lastHash, wholeBytes };
}

/** Never throws. */
export function parseJournal(bytes: Buffer, path: string): Contents {
  const records: JournalRecord[] = [];
  return { ...scanJournal([bytes], path, (record) => records.push(record)), records };
}

export function parseRecord(line: Uint8Array): JournalRecord | undefined {
  const record = jsonIn(decoder.decode(line));
  return isObject(record) ? (record as unknown as JournalRecord) : undefined;
}

function problemWith(
  record: JournalRecord | undefined,
  line: number,
  lastHash: string,
): string | undefined {
  if (line === 1 && Number(record?.version) > FORMAT_VERSION) {
    const has = `it has format version ${record?.version}`;
    const reads = `this Bridle reads up to ${FORMAT_VERSION}`;
    return ` was written by a newer Bridle: ${has}, and ${reads}. Upgrade to open it.`;
  }
  const advice = "The file is left as it is. Restore it from a backup, or start another session.";
  if (typeof record?.type !== "string" || (line === 1 && !(Number(record.version) >= 1))) {
    return ` is damaged at line ${line}, which is not a journal record. ${advice}`;
  }
  if (record.prev === lastHash) return undefined;
  const gap = `line ${line} does not follow from line ${line - 1}`;
  return ` is damaged: ${gap}: one was changed, or one is missing. ${advice}`;
}
