/**
 * A path rule hides a file, and not the copy that Git keeps. In the sandbox a hidden file looks
 * deleted, so a plain `git diff` prints it. No rule can stop that, so the user is warned.
 */
import { spawnSync } from "node:child_process";
import type { Host } from "../../extensions/host.ts";
import type { Settings } from "../../governance/settings.ts";
import { safePath } from "../../platform/sandbox.ts";

/** Listing takes milliseconds. A warning is not worth a slow start. */
const LIST_MS = 2_000;

export function trackedWarning(
  { permissions }: Settings,
  { places, mayRead }: Pick<Host, "places" | "mayRead">,
): string | undefined {
  const denied = [permissions].flat().flatMap((set) => set?.paths?.deny ?? []);
  if (denied.length === 0 || !mayRead(".git")) return undefined;
  const patterns = denied.map((rule) => `--exclude=${rule.replace(/^\.\//, "")}`);
  // A repository's own `fsmonitor` setting would start a program.
  const args = ["-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--ignored", ...patterns];
  const { stdout } = spawnSync("git", args, {
    cwd: places.workspace,
    env: { PATH: safePath(process.env.PATH, [places.workspace]) },
    encoding: "utf8",
    timeout: LIST_MS,
  });
  const file = stdout?.split("\0").find((path) => path && !mayRead(path));
  if (!file) return undefined;
  return (
    `${file} is denied, but Git has a copy, which "git diff" and "git show" can print. ` +
    `To hide it, take it out of Git, or add ".git" to paths.deny.`
  );
}
