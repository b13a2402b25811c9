/**
 * A journal on disk: one event to a line, each holding the hash of the line before. That shows
 * damage, and an edit by someone who did not bother to redo the hashes. It has no secret, so it
 * proves nothing against someone who did, and it cannot show a change to the very end.
 */

import type { Event } from "../../kernel/record/events.ts";
import { sha256 } from "../../platform/hash.ts";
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

export interface Contents {
  /** Up to the damage, if there is any. */
  readonly records: readonly JournalRecord[];
  readonly lastHash: string;
  /** The bytes that hold whole records. What follows them was torn by a crash. */
  readonly wholeBytes: number;
  readonly damage?: string;
}

const NEWLINE = 0x0a;
const decoder = new TextDecoder();

/** Never throws. */
export function parseJournal(bytes: Uint8Array, path: string): Contents {
  const records: JournalRecord[] = [];
  let lastHash = "";
  let start = 0;
  while (start < bytes.length) {
    const newline = bytes.indexOf(NEWLINE, start);
    const line = bytes.subarray(start, newline < 0 ? undefined : newline);
    const record = parseRecord(line);
    if (!record && newline < 0) break;
    const problem = problemWith(record, records.length + 1, lastHash);
    if (problem || !record) {
      return { records, lastHash, wholeBytes: start, damage: `${path}${problem}` };
    }
    records.push(record);
    lastHash = sha256(line);
    start = newline < 0 ? bytes.length : newline + 1;
  }
  return { records, lastHash, wholeBytes: start };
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
