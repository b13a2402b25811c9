/** Starts Git so that nobody's settings, hooks or filters can change what it does, or run code. */

import { once } from "node:events";
import { createRequire } from "node:module";
import { programIn, safePath } from "./programs.ts";

export interface GitUse {
  readonly cwd: string;
  /** Variables such as `GIT_DIR`. The user's own are not passed on. */
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
  readonly signal?: AbortSignal;
}

const PLAIN = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.splitIndex=false"];
/** Listing an index takes milliseconds. */
const LIST_MS = 5_000;

/** Loaded on first use: it is a tenth of the time that importing the library takes. */
function processes(): typeof import("node:child_process") {
  return createRequire(import.meta.url)("node:child_process");
}

function launch({ cwd, env }: GitUse): [program: string, { cwd: string; env: NodeJS.ProcessEnv }] {
  const PATH = safePath(process.env.PATH, [cwd]);
  const program = programIn(PATH, "git");
  if (!program) throw new Error("git is not on PATH");
  return [program, { cwd, env: { PATH, GIT_CONFIG_NOSYSTEM: "1", ...env } }];
}

const withPlain = (args: readonly string[]): string[] => [
  ...PLAIN.flatMap((setting) => ["-c", setting]),
  ...args,
];

/** Returns what Git prints. Rejects with its complaint if it fails. */
export async function git(args: readonly string[], use: GitUse): Promise<Buffer> {
  const [program, options] = launch(use);
  const child = processes().spawn(program, withPlain(args), { ...options, signal: use.signal });
  const [out, err]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on("data", (chunk) => out.push(chunk));
  child.stderr.on("data", (chunk) => err.push(chunk));
  child.stdin.on("error", () => {}).end(use.input);
  const [code] = await once(child, "close");
  if (code === 0) return Buffer.concat(out);
  throw new Error(
    Buffer.concat(err).toString().trim().split("\n").at(-1) || `git exited with ${code}`,
  );
}

/** The files in a repository's index, relative to its root. None if Git cannot list them. */
export function trackedFiles(root: string, gitDir: string): string[] {
  try {
    const [program, options] = launch({ cwd: root, env: { GIT_DIR: gitDir } });
    const limits = { encoding: "utf8", timeout: LIST_MS, maxBuffer: Infinity } as const;
    const { stdout } = processes().spawnSync(program, withPlain(["ls-files", "-z"]), {
      ...options,
      ...limits,
    });
    return stdout.split("\0").slice(0, -1);
  } catch {
    return [];
  }
}
