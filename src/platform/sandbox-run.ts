/** Runs a confined command, and says what the sandbox kept from it and took away after it. */
import { existsSync, lstatSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PathMap } from "../governance/paths/path-map.ts";
import { messageOf, ToolFailure } from "../kernel/outcome.ts";
import { PRIVATE } from "./atomic.ts";
import { type Execution, execute } from "./processes.ts";
import { programIn, safePath } from "./programs.ts";
import { ISOLATION, sandboxProblem } from "./sandbox.ts";
import { watchForCreated } from "./sandbox-created.ts";
import type { Sandbox } from "./sandbox-setting.ts";
import { viewFrom } from "./sandbox-view.ts";

/** bubblewrap takes 9,000 arguments, and a mount needs up to four. */
const MAX_MOUNTS = 2_000;
/** A path seldom vanishes in the moment before it is mounted, let alone this many times over. */
const MAX_TRIES = 3;

/** When its first process ends, the whole sandbox does. After SIGTERM, this one lets the rest tidy up. */
const SHELL = `exec 2>/dev/null; trap 'sleep 1' TERM; /bin/sh -c -- "$0" 2>&1`;

/** The values of `PATH` with which a trial has worked. */
const proven = new Set<string>();

export interface Confinement extends Sandbox {
  readonly map: PathMap | undefined;
  /** The session's own folder. */
  readonly own: string;
}

export interface Confined {
  readonly exit: number | string;
  /** The paths in the project that the command could not read. */
  readonly withheld: readonly string[];
  /** The protected paths that it created, and where they are now. */
  readonly taken: readonly string[];
  readonly aside: string;
}

/** Throws if the command cannot be confined. It never runs unconfined instead. */
export async function confine(
  command: string,
  execution: Execution & { readonly cwd: string },
  { map, own, network, readable = [] }: Confinement,
): Promise<Confined> {
  if (!map) throw refusal('bubblewrap needs the path rules, and this harness has no "places".');
  const path = safePath(process.env.PATH, map.roots);
  const problem = proven.has(path) ? undefined : sandboxProblem(path);
  if (problem) throw refusal(problem);
  proven.add(path);

  const { cwd, env } = execution;
  const viewpoint = { command, map, own, readable, workspace: cwd, path: env.PATH };
  for (let tries = 1; ; tries++) {
    const view = await viewFrom(viewpoint).catch((error) => {
      throw refusal(`The sandbox cannot be prepared: ${messageOf(error)}.`);
    });
    const { mounts, withheld } = view;
    if (mounts.size > MAX_MOUNTS) {
      const count = `${mounts.size} mounts, and the limit is ${MAX_MOUNTS}`;
      throw refusal(`The path rules need ${count}. Name folders in them, not single files.`);
    }
    const options = [
      ...ISOLATION,
      ...(network ? ["--share-net"] : []),
      "--chdir",
      cwd,
      "--info-fd",
      "3",
    ];
    const args = [...options, ...view.args, "/bin/sh", "-c", SHELL, command];
    const aside = join(own, "taken", new Date().toISOString().replaceAll(":", "-"));
    const watch = watchForCreated(map, view, aside, path);
    let complaint = "";
    let exit: number | string;
    let taken: string[];
    try {
      exit = await execute(programIn(path, "bwrap") ?? "", args, {
        ...execution,
        env: { ...env, ...view.env },
        groupIn: (info) => Number(/"child-pid": (\d+)/.exec(info)?.[1]),
        onOutput(chunk, stream) {
          if (stream === "stdout") execution.onOutput(chunk, stream);
          else complaint ||= chunk.toString().trim();
        },
      });
    } finally {
      taken = watch.end();
    }
    if (exit === 0 || !complaint) return { exit, withheld, taken, aside };
    // Another program may have removed a file or a socket since the walk.
    const isStale = tries < MAX_TRIES && ![...mounts.keys()].every(existsSync);
    if (!isStale) throw refusal(`bubblewrap failed (${complaint}).`);
  }
}

/** For a session with no folder of backups. It is in the machine's own temporary folder. */
export function spareFolder(name: string): string {
  const uid = process.getuid?.();
  const base = join(tmpdir(), `bridle-${uid}`);
  mkdirSync(base, { recursive: true, mode: PRIVATE.folder });
  const stats = lstatSync(base);
  if (stats.isDirectory() && stats.uid === uid) return join(base, name);
  throw refusal(`${base} belongs to someone else. Give builtinTools a folder for "backups".`);
}

function refusal(problem: string): ToolFailure {
  const wayOut = 'To work without the sandbox, the user can set "sandbox": false.';
  return new ToolFailure("no_sandbox", `The command did not run. ${problem} ${wayOut}`);
}
