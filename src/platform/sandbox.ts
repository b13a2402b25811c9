/**
 * Command rules cannot see inside `npm test`, but the operating system can. This finds bubblewrap,
 * checks that it works, and holds the options that every confined command gets.
 */
import { spawnSync } from "node:child_process";
import { programIn, safePath } from "./programs.ts";

/** Without `--cap-drop`, root could undo the mounts. */
export const ISOLATION = "--unshare-all --die-with-parent --new-session --cap-drop ALL".split(" ");
/** A trial takes about 10 ms. */
const TRIAL_MS = 5_000;

/** Why no command can be confined here, and the way out. `undefined` if the sandbox works. */
export function sandboxProblem(path = safePath()): string | undefined {
  if (process.platform !== "linux") {
    const system = process.platform === "darwin" ? "macOS" : process.platform;
    return `Bridle has no sandbox for ${system}: bubblewrap runs only on Linux.`;
  }
  const lacks = (name: string): boolean => !programIn(path, name);
  if (lacks("bwrap")) return "bubblewrap (bwrap) is not on PATH. Install the package bubblewrap.";
  const missing = ["find", "mv"].find(lacks);
  if (missing) return `The sandbox needs ${missing} beside bubblewrap. Put it on PATH.`;

  const trial = [...ISOLATION, ..."--ro-bind / / --dev /dev --proc /proc /bin/sh -c :".split(" ")];
  const options = { env: { PATH: path }, encoding: "utf8", timeout: TRIAL_MS } as const;
  const { status, stderr, error } = spawnSync("bwrap", trial, options);
  if (status === 0) return undefined;
  return (
    `bubblewrap does not work here (${error?.message ?? (stderr.trim() || `exit code ${status}`)}). ` +
    "It needs user namespaces. On Ubuntu, add an AppArmor profile. In a container, enable them."
  );
}
