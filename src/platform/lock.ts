/**
 * Keeps two processes from one thing, and survives a holder that was killed.
 *
 * With a single lock file, two processes can both find it stale, and one then deletes the other's
 * fresh lock. Here each puts a file of its own in a folder, and holds the lock if it then finds no
 * other live one. A dead process's file has a name that will never be used again, so removing it
 * is always safe.
 */

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { PRIVATE } from "./atomic.ts";
import { codeOf } from "./errors.ts";
import { namesIn } from "./places.ts";

export class LockedError extends Error {}

/** Two that arrive together both step back, so even a lock that nobody holds may take a few tries. */
const LEAST_WAIT_MS = 200;
const LONGEST_PAUSE_MS = 10;
/** A file's name: the process, when it began, something unique, the host. */
const HOLDER = /^(\d+)_(\w*)_[\da-f-]{36}_(.*)$/;
let ownStart = "";

/** Returns the way to release. Blocks for up to `waitMs`, then throws `LockedError`. */
export function lock(folder: string, waitMs = LEAST_WAIT_MS): () => void {
  const giveUpAt = Date.now() + waitMs;
  ownStart ||= startOf(process.pid);
  const mine = [process.pid, ownStart, randomUUID(), host()].join("_");
  const release = (): void => {
    fs.rmSync(join(folder, mine), { force: true });
    // If somebody else has arrived, this fails and the folder is theirs.
    unlessThrown(() => fs.rmdirSync(folder));
  };
  for (;;) {
    if (!announce(folder, mine)) continue;
    const rival = fs.readdirSync(folder).find((name) => name !== mine && isLive(folder, name));
    if (rival === undefined) return release;
    release();
    if (Date.now() > giveUpAt) throw new LockedError(describeHolder(folder, rival));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE_MS);
  }
}

export function isLocked(folder: string): boolean {
  return namesIn(folder).some((name) => isLive(folder, name));
}

/** False if a process that was leaving took the folder away at just that moment. */
function announce(folder: string, name: string): boolean {
  try {
    fs.mkdirSync(folder, { recursive: true, mode: PRIVATE.folder });
    fs.writeFileSync(join(folder, name), "", { mode: PRIVATE.file });
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOENT" && fs.existsSync(join(folder, ".."))) return false;
    throw error;
  }
}

/** Removes the file of a process that has ended. One on another host has to be believed. */
function isLive(folder: string, name: string): boolean {
  const [, pid, start, owner] = HOLDER.exec(name) ?? [];
  if (pid === undefined) return false;
  if (owner !== host() || (exists(Number(pid)) && startOf(Number(pid)) === start)) return true;
  fs.rmSync(join(folder, name), { force: true });
  return false;
}

function describeHolder(folder: string, name: string): string {
  const [, pid, , owner] = HOLDER.exec(name) ?? [];
  if (owner === host()) return `process ${pid} holds it. Wait for that to end.`;
  return `process ${pid} on the host ${owner} holds it. If that has ended, delete ${folder}.`;
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Process ids are used again. Where the system says when a process began, that tells them apart. */
function startOf(pid: number): string {
  const stat = unlessThrown(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "";
  const fields = stat.replace(/^.*\) /s, "").split(" ");
  return fields[0] === "Z" ? "ended" : (fields[19] ?? "");
}

function host(): string {
  return encodeURIComponent(hostname());
}
