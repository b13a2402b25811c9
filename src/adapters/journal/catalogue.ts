/** Reads journals without opening their sessions. It takes no lock and changes nothing. */
import fs from "node:fs";
import { join } from "node:path";
import { didYouMean } from "../../kernel/suggest.ts";
import { type Contents, parseJournal, parseRecord, SESSION_NAME } from "./format.ts";
import { sessionPaths } from "./reading.ts";
import { journalsIn } from "./summaries.ts";

/** The first record is short, and finding a session should not mean reading them all whole. */
const HEADER_BYTES = 16 * 1024;

export function latestSession(folder: string, workspace: string): string | undefined {
  const names = journalsIn(folder).map(({ name }) => name);
  return names.find((name) => describeSession(folder, name)?.workspace === workspace);
}

/** What a session began with. Returns `undefined` if there is no such session. */
export function describeSession(
  folder: string,
  name: string,
): { workspace?: string; role?: string } | undefined {
  const path = join(folder, `${name}.jsonl`);
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || !SESSION_NAME.test(name)) return undefined;
  const handle = fs.openSync(path, "r");
  const start = Buffer.alloc(HEADER_BYTES);
  fs.readSync(handle, start);
  fs.closeSync(handle);
  return { ...parseRecord(start.subarray(0, start.indexOf("\n"))) };
}

/** Throws if there is no such session. */
export function readSession(folder: string, name: string): Contents {
  const path = sessionPaths(folder, name).journal;
  if (fs.existsSync(path)) return parseJournal(fs.readFileSync(path), path);
  const names = journalsIn(folder).map((each) => each.name);
  const hint = didYouMean(name, names);
  throw new Error(`There is no session "${name}".${hint || ' "sessions" lists them.'}`);
}
