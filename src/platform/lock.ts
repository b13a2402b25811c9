/**
 * Keeps two processes from one thing, and survives a holder that was killed.
 *
 * With a single lock file, two processes can both find it stale, and one then deletes the other's
 * fresh lock. Here each puts a file of its own in a folder, and holds the lock if it then finds no
 * other live one. A dead process's file has a name that will never be used again, so removing it
 * is always safe.
 */
import fs from "node:fs";
import { dirname } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { PRIVATE } from "./atomic.ts";
import { codeOf } from "./errors.ts";
import { announce, describeHolder, isLive } from "./holder.ts";
import { namesIn } from "./places.ts";

export class LockedError extends Error {}

/** Two that arrive together both step back, so even a lock that nobody holds may take a few tries. */
const LEAST_WAIT_MS = 200;
const LONGEST_PAUSE_MS = 10;

/** Returns the way to release. Blocks for up to `waitMs`, then throws `LockedError`. */
export function lock(folder: string, waitMs = LEAST_WAIT_MS): () => void {
  const giveUpAt = Date.now() + waitMs;
  for (;;) {
    // Looking first keeps those who wait out of the holder's way, and out of each other's.
    const rival = namesIn(folder).find((name) => isLive(folder, name)) ?? attempt(folder);
    if (typeof rival === "function") return rival;
    if (rival && Date.now() > giveUpAt) throw new LockedError(describeHolder(folder, rival));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE_MS);
  }
}

export function isLocked(folder: string): boolean {
  return namesIn(folder).some((name) => isLive(folder, name));
}

/** Returns the way to release, or a rival's name, or nothing if the folder was just taken away. */
function attempt(folder: string): (() => void) | string | undefined {
  let mine: ReturnType<typeof announce>;
  try {
    fs.mkdirSync(folder, { recursive: true, mode: PRIVATE.folder });
    mine = announce(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT" && fs.existsSync(dirname(folder))) return undefined;
    throw error;
  }
  function release(): void {
    mine.withdraw();
    // If somebody else has arrived, this fails and the folder is theirs.
    unlessThrown(() => fs.rmdirSync(folder));
  }
  const rival = fs.readdirSync(folder).find((name) => name !== mine.name && isLive(folder, name));
  if (rival !== undefined) release();
  return rival ?? release;
}
