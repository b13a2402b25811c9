/** Reads journals without opening their sessions. It takes no lock and changes nothing. */
import fs from "node:fs";
import { join } from "node:path";
import { didYouMean } from "../kernel/suggest.ts";
import { namesIn } from "../platform/places.ts";
import { SESSION_NAME, sessionPaths } from "./file.ts";
import { type Contents, parseJournal, parseRecord } from "./format.ts";

interface Listed {
  readonly name: string;
  readonly workspace?: string;
  readonly modified: number;
}

/** The first record is short, and finding a session should not mean reading them all whole. */
const HEADER_BYTES = 16 * 1024;

/** The latest first. */
export function listSessions(folder: string): Listed[] {
  const names = namesIn(folder).flatMap((file) => /^(.+)\.jsonl$/.exec(file)?.[1] ?? []);
  const listed = names.flatMap((name) => describeSession(folder, name) ?? []);
  return listed.sort((a, b) => b.modified - a.modified);
}

export function describeSession(folder: string, name: string): Listed | undefined {
  const path = join(folder, `${name}.jsonl`);
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || !SESSION_NAME.test(name)) return undefined;
  const handle = fs.openSync(path, "r");
  const start = Buffer.alloc(HEADER_BYTES);
  fs.readSync(handle, start);
  fs.closeSync(handle);
  const workspace = parseRecord(start.subarray(0, start.indexOf("\n")))?.workspace;
  return { name, workspace, modified: stats.mtimeMs };
}

/** Throws if there is no such session. */
export function readSession(folder: string, name: string): Contents {
  const path = sessionPaths(folder, name).journal;
  if (fs.existsSync(path)) return parseJournal(fs.readFileSync(path), path);
  const names = listSessions(folder).map((each) => each.name);
  const hint = didYouMean(name, names);
  throw new Error(`There is no session "${name}".${hint || ' "sessions" lists them.'}`);
}
