/**
 * Finding one waiting call must not mean reading a thousand journals. So a summary of each is kept
 * in an index, with the size and times that the journal had. A journal is read again if those have
 * changed. No writer has to update the index, and deleting it loses nothing.
 */

import fs from "node:fs";
import { join } from "node:path";
import { unlessThrown } from "../../governance/errors.ts";
import { questionOf } from "../../kernel/record/life.ts";
import { State } from "../../kernel/record/state.ts";
import { writeAtomic } from "../../platform/atomic.ts";
import { sha256 } from "../../platform/hash.ts";
import { chunksOf } from "../../platform/lines.ts";
import { namesIn } from "../../platform/places.ts";
import { stampOf, statOf } from "../../platform/stat.ts";
import { OpenWork } from "../../session/open-work.ts";
import {
  FORMAT_VERSION,
  type JournalRecord,
  SESSION_NAME,
  type Span,
  scanJournal,
} from "./format.ts";

interface JournalFile {
  readonly name: string;
  readonly modified: number;
  /** Changes whenever the file does. */
  readonly stamp: string;
}

export interface Summary extends JournalFile {
  readonly workspace?: string;
  /** The start of the first prompt. */
  readonly prompt: string;
  readonly calls: number;
  /** The ids of the calls that have not finished. */
  readonly open: readonly string[];
  readonly hasQuestion: boolean;
  /** No run and no call is open. */
  readonly isSettled: boolean;
  /** The records that concern open work. Without it, the whole journal has to be read. */
  readonly spans?: readonly Span[];
  readonly status: "unreadable" | "waiting" | "unfinished" | "idle";
}

/** Enough for one line of a list. */
export const PROMPT_KEPT = 200;
/** Raise this when `Summary` changes, so that older indexes are built again. */
const INDEX_VERSION = 3;

/** The latest first. */
export function journalsIn(folder: string): JournalFile[] {
  const files = namesIn(folder).flatMap((file) => {
    const name = file.replace(/\.jsonl$/, "");
    if (name === file || !SESSION_NAME.test(name)) return [];
    const stats = statOf(join(folder, file));
    return stats?.isFile() ? { name, modified: stats.mtimeMs, stamp: stampOf(stats) } : [];
  });
  return files.sort((a, b) => b.modified - a.modified);
}

/** The latest first. A stamp is taken before its file is read, so a write in between is not missed. */
export function summariesIn(folder: string): Summary[] {
  const index = join(folder, ".index");
  const known = new Map(readIndex(index).map((summary) => [summary.name, summary]));
  const summaries = journalsIn(folder).map((file) => {
    const old = known.get(file.name);
    return old?.stamp === file.stamp ? old : summarise(folder, file);
  });
  const hasChanged = summaries.some((summary) => summary !== known.get(summary.name));
  if (hasChanged || summaries.length !== known.size) writeIndex(index, summaries);
  return summaries;
}

export function firstPrompt(records: readonly JournalRecord[]): string {
  return records.find((record) => record.type === "run_started")?.prompt ?? "";
}

function summarise(folder: string, file: JournalFile): Summary {
  const path = join(folder, `${file.name}.jsonl`);
  const state = new State();
  const work = new OpenWork<Span>();
  let workspace: string | undefined;
  let prompt: string | undefined;
  let isUnsure = false;
  const { damage } = scanJournal(chunksOf(path), path, (record, span) => {
    work.follow(record, span);
    state.apply(record);
    // A summary needs no conversation, and without compactions that would grow with the file.
    state.history.messages.length = 0;
    workspace ??= record.workspace;
    if (record.type === "run_started") prompt ??= record.prompt;
    // Two ids that a caller chose can look the same once masked, and one call would hide the other.
    if (record.type === "call_proposed" && record.ownId && record.exact) isUnsure = true;
  });
  return {
    ...file,
    workspace,
    prompt: (prompt ?? "").slice(0, PROMPT_KEPT),
    calls: state.lastCallNumber,
    open: [...state.open.keys()],
    hasQuestion: hasQuestion(state),
    isSettled: state.open.size === 0 && !state.run && !isUnsure && !damage,
    spans: damage || isUnsure ? undefined : work.places,
    status: damage ? "unreadable" : statusOf(state),
  };
}

function hasQuestion({ open }: State): boolean {
  return [...open.values()].some(({ life }) => questionOf(life));
}

function statusOf(state: State): Summary["status"] {
  if (hasQuestion(state)) return "waiting";
  return state.run ? "unfinished" : "idle";
}

/** An index that is missing, damaged or from another version counts as empty. */
function readIndex(path: string): Summary[] {
  const text = unlessThrown(() => fs.readFileSync(path, "utf8")) ?? "";
  const [checksum, json = ""] = text.split("\n");
  return checksum === checksumOf(json) ? JSON.parse(json) : [];
}

function writeIndex(path: string, summaries: readonly Summary[]): void {
  const json = JSON.stringify(summaries);
  // The folder may be read-only or full. The next reader is then slower, and still right.
  unlessThrown(() => writeAtomic(path, `${checksumOf(json)}\n${json}\n`, { secret: true }));
}

function checksumOf(json: string): string {
  return sha256(`${FORMAT_VERSION} ${INDEX_VERSION} ${json}`);
}
