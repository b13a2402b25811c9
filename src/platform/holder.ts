/**
 * Says who holds a lock, and whether that process is known to be gone. A process id means something
 * only in its own namespace, and two containers on one volume cannot see each other's. So a process
 * in a container also keeps an `flock` on its file, which the system drops when the process ends.
 */
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { PRIVATE } from "./atomic.ts";
import { codeOf } from "./errors.ts";

/** A file's name: the process, when it began, something unique, the host, and where on it. */
const NAME = /^(\d+)_(\w*)_[\da-f-]{36}_([^+]*)(?:\+([\da-f-]*)\+(\d*)(\+flock)?)?$/;
/** Linux gives the machine's own namespace this number. */
const OUTERMOST = "4026531836";
/** ext4, XFS, Btrfs, ZFS, F2FS and overlays. Only one running system at a time mounts these. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x794c7630];
const FLOCK = "/usr/bin/flock";

let own: { start: string; host: string; boot: string; space: string } | undefined;

function here(): NonNullable<typeof own> {
  own ??= {
    start: startOf(process.pid),
    host: encodeURIComponent(hostname()),
    boot: textOf("/proc/sys/kernel/random/boot_id").trim(),
    space: unlessThrown(() => fs.readlinkSync("/proc/self/ns/pid").replace(/\D/g, "")) ?? "",
  };
  return own;
}

/** Puts this process's file in the folder. Returns its name, and a function that removes it. */
export function announce(folder: string): { name: string; withdraw(): void } {
  const { start, host, boot, space } = here();
  const plain = `${process.pid}_${start}_${randomUUID()}_${host}+${boot}+${space}`;
  const isContained = space !== "" && space !== OUTERMOST;
  const unlock = isContained ? flocked(join(folder, `${plain}+flock`)) : undefined;
  const name = unlock ? `${plain}+flock` : plain;
  if (!unlock) fs.writeFileSync(join(folder, name), "", { mode: PRIVATE.file });
  function withdraw(): void {
    fs.rmSync(join(folder, name), { force: true });
    unlock?.();
  }
  return { name, withdraw };
}

/** The open file of each flocked path. Paths share one as hard links, since `flock` is slow to start. */
const handles = new Map<string, { readonly file: number; users: number }>();

/** Makes a file that is flocked from its first moment. Returns `undefined` if it cannot. */
function flocked(path: string): (() => void) | undefined {
  const [[other, shared] = []] = handles;
  const isLinked = other && unlessThrown(() => fs.linkSync(other, path) ?? true);
  const handle = (isLinked && shared) || freshlyFlocked(path);
  if (!handle) return undefined;
  handle.users++;
  handles.set(path, handle);
  return () => {
    if (handles.delete(path) && --handle.users === 0) fs.closeSync(handle.file);
  };
}

function freshlyFlocked(path: string): { file: number; users: number } | undefined {
  const draft = join(dirname(path), `.${randomUUID()}`);
  const file = fs.openSync(draft, "wx", PRIVATE.file);
  const isLocked = flock(file);
  if (isLocked) fs.renameSync(draft, path);
  else fs.rmSync(draft, { force: true });
  if (!isLocked) fs.closeSync(file);
  return isLocked ? { file, users: 0 } : undefined;
}

/** The lock belongs to the open file, and so it outlasts the program that took it. */
function flock(file: number): boolean {
  return spawnSync(FLOCK, ["-n", "0"], { stdio: [file, "ignore", "ignore"] }).status === 0;
}

/** Whether the file is a holder's, and that holder may be alive. Removes the file of one that is gone. */
export function isLive(folder: string, name: string): boolean {
  if (!NAME.test(name)) return false;
  if (!isGone(folder, name)) return true;
  fs.rmSync(join(folder, name), { force: true });
  return false;
}

function isGone(folder: string, name: string): boolean {
  const we = here();
  // The files of earlier releases say only the host.
  const [, pid, start, host, boot, space = we.space, hasFlock] = NAME.exec(name) ?? [];
  if (!boot || !we.boot) return host === we.host && hasEnded(Number(pid), start);
  if (boot !== we.boot)
    return LOCAL_DISKS.includes(unlessThrown(() => fs.statfsSync(folder).type) ?? 0);
  if (space === we.space && !hasEnded(Number(pid), start)) return false;
  if (space === we.space && !hasFlock) return true;
  const file = hasFlock && unlessThrown(() => fs.openSync(join(folder, name), "r"));
  if (typeof file !== "number") return false;
  const isFree = flock(file);
  fs.closeSync(file);
  return isFree;
}

export function describeHolder(folder: string, name: string): string {
  const we = here();
  const [, pid, , host, boot = we.boot, space = we.space] = NAME.exec(name) ?? [];
  const isBeside = host === we.host && boot === we.boot && space === we.space;
  if (isBeside) return `process ${pid} holds it. Wait for that to end.`;
  const where =
    boot === we.boot && space !== we.space ? "in another container" : `on the host ${host}`;
  return `process ${pid} ${where} holds it. If that has ended, delete ${folder}.`;
}

/** Process ids are used again. Where the system says when a process began, that tells them apart. */
function hasEnded(pid: number, start: string | undefined): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return true;
  }
  const now = startOf(pid);
  return now !== "" && now !== start;
}

function startOf(pid: number): string {
  const fields = textOf(`/proc/${pid}/stat`)
    .replace(/^.*\) /s, "")
    .split(" ");
  return fields[0] === "Z" ? "ended" : (fields[19] ?? "");
}

function textOf(path: string): string {
  return unlessThrown(() => fs.readFileSync(path, "utf8")) ?? "";
}
