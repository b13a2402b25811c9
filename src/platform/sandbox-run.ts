/**
 * Runs a confined command, and leaves no litter. Empty folders keep the places of protected paths
 * that are missing. A second process removes them, so they go even if Bridle is killed.
 */
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Reach } from "../governance/paths/reach.ts";
import { ToolFailure } from "../kernel/outcome.ts";
import type { ToolContext } from "../kernel/tool.ts";
import { codeOf, describeFileError } from "./errors.ts";
import { type Execution, execute } from "./processes.ts";
import { ISOLATION, programIn, safePath, sandboxProblem } from "./sandbox.ts";
import { mountArguments, mountsFor, placeholders } from "./sandbox-mounts.ts";
import type { Sandbox } from "./sandbox-setting.ts";

/** bubblewrap takes 9,000 arguments, and a mount needs up to four. */
const MAX_MOUNTS = 2_000;
/** A path seldom vanishes in the moment before it is mounted, let alone this many times over. */
const MAX_TRIES = 3;

/**
 * The sweeper. Removing a placeholder would also remove another command's mount on it. So it holds
 * a shared lock on the workspace until its input ends, and then waits to hold the lock alone.
 * It prints the name of an empty file when it is ready, and a second line if it has to wait.
 */
const SWEEPER = `trap '' PIPE; exec 9<"$0" && flock -s 9 && empty=$(mktemp) || exit
echo "$empty"
xargs -0 -r /bin/sh -c 'flock -n 9 || { echo; flock 9; }; rmdir -- "$@"' sweeper 2>/dev/null
rm -f "$empty"`;

/** The values of `PATH` with which a trial has worked. */
const proven = new Set<string>();

/** Runs `/bin/sh` with `args`, which must join its two streams. Throws if it cannot be confined. */
export async function confine(
  args: readonly string[],
  execution: Execution,
  { network }: Sandbox,
  context: ToolContext & Partial<Reach>,
): Promise<number | string> {
  const map = context.pathMap?.();
  if (!map) throw refusal('bubblewrap needs the path rules, and this harness has no "places".');
  const path = safePath(process.env.PATH, map.roots);
  const problem = proven.has(path) ? undefined : sandboxProblem(path);
  if (problem) throw refusal(problem);
  proven.add(path);

  const cwd = execution.cwd ?? process.cwd();
  const sweeper = spawn("/bin/sh", ["-c", SWEEPER, cwd], { env: { PATH: path }, detached: true });
  sweeper.stdin.on("error", () => {});
  const ended = new Promise<void>((end) =>
    sweeper.once("close", () => end()).once("error", () => end()),
  );
  const nextLine = (): Promise<unknown> =>
    Promise.race([ended, new Promise((resolve) => sweeper.stdout.once("data", resolve))]);
  try {
    const emptyFile = (await nextLine())?.toString().trim();
    if (!emptyFile) throw refusal(`bubblewrap needs a lock on ${cwd} and a writable /tmp.`);
    context.signal.throwIfAborted();
    const reserved = placeholders(map);
    for (const place of reserved) reserve(place, () => sweeper.stdin.write(`${place}\0`));
    for (let tries = 1; ; tries++) {
      const mounts = mountsFor(map, reserved);
      if (mounts.size > MAX_MOUNTS) {
        const count = `${mounts.size} mounts, and the limit is ${MAX_MOUNTS}`;
        throw refusal(`The path rules need ${count}. Name folders in them, not single files.`);
      }
      const options = [...ISOLATION, ...(network ? ["--share-net"] : []), "--chdir", cwd];
      const all = [...options, ...mountArguments(mounts, emptyFile), "/bin/sh", ...args];
      let complaint = "";
      const exit = await execute(programIn(path, "bwrap") ?? "", all, {
        ...execution,
        env: { ...execution.env, TMPDIR: "/tmp" },
        onOutput(chunk, stream) {
          if (stream === "stdout") execution.onOutput(chunk, stream);
          else complaint ||= chunk.toString().trim();
        },
      });
      if (exit === 0 || !complaint) return exit;
      // Another program may have removed a file or a socket since the walk.
      const isStale = tries < MAX_TRIES && ![...mounts.keys()].every(existsSync);
      if (!isStale) throw refusal(`bubblewrap failed (${complaint}).`);
    }
  } finally {
    sweeper.stdin.end();
    await nextLine();
    // A sweeper that waits for another command must not keep this process alive.
    for (const pipe of [sweeper.stdout, sweeper.stderr]) pipe.destroy();
    sweeper.unref();
  }
}

/** The sweeper is told first, so that a kill between the two steps leaves nothing. */
function reserve(place: string, tellSweeper: () => void): void {
  if (existsSync(place)) return;
  tellSweeper();
  try {
    mkdirSync(place);
  } catch (error) {
    if (codeOf(error) === "EEXIST" || codeOf(error) === "EROFS") return;
    // A command can change the mode only of a folder that its user owns.
    if (codeOf(error) === "EACCES" && statSync(dirname(place)).uid !== process.getuid?.()) return;
    throw refusal(`bubblewrap cannot protect ${place}: ${describeFileError(error)}.`);
  }
}

function refusal(problem: string): ToolFailure {
  const wayOut = 'To work without the sandbox, the user can set "sandbox": false.';
  return new ToolFailure("no_sandbox", `The command did not run. ${problem} ${wayOut}`);
}
