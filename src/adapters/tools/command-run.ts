/** Runs one command line, and adds to its output what a model needs to know of how it went. */
import { homedir } from "node:os";
import { join, relative } from "node:path";
import type { Places, Reach } from "../../governance/paths/index.ts";
import type { Warning } from "../../governance/sandbox/index.ts";
import { ToolFailure } from "../../kernel/outcome.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { sha256 } from "../../platform/hash.ts";
import type { Confined } from "../../platform/sandbox-run.ts";
import type { Sandbox } from "../../platform/sandbox-setting.ts";
import { someOf } from "../../schema/words.ts";
import { Ends } from "./ends.ts";
import type { Backups } from "./restore.ts";

export interface Shell {
  readonly places: Places;
  readonly env: NodeJS.ProcessEnv;
  readonly sandbox?: Sandbox;
  readonly backups?: Backups;
}

/** With one pipe for both streams, errors stay in their place among the output. */
const PLAIN_SHELL = 'exec /bin/sh -c -- "$0" 2>&1';
/** A sandbox ends its processes unseen, so there a background job is known only by its `&`. */
const BACKGROUND = /(?<![&\\])&(?=[\s)]|$)/;
const JOB_ENDED =
  "[What the command left running in the background was ended. Start and use a job in one command.]";
const NO_SOURCE =
  '[This is sh, which has no "source". Write ". FILE", as in ". .venv/bin/activate".]';

/** Returns the output. Throws it as a `ToolFailure` if the command fails. */
export async function runLine(
  command: string,
  isConfined: boolean,
  shell: Shell,
  context: ToolContext & Partial<Reach & Warning>,
): Promise<string> {
  const { places, sandbox, backups } = shell;
  const { workspace } = places;
  const output = new Ends();
  context.soFar(() => output.text());
  let hadJob = isConfined && BACKGROUND.test(command.split(/\bwait\b/).at(-1) ?? "");
  const execution = {
    cwd: workspace,
    env: { ...shell.env, CDPATH: undefined },
    signal: context.signal,
    needsPipe: true,
    onOutput: (chunk: Buffer) => output.add(chunk),
    onLeftovers() {
      hadJob ||= !isConfined;
    },
  };

  // Loaded on first use: they are a tenth of the time that importing the library takes.
  let ending: Pick<Confined, "exit"> & Partial<Confined>;
  if (isConfined) {
    const { confine, spareFolder } = await import("../../platform/sandbox-run.ts");
    const { session } = context;
    const own = backups
      ? join(backups(session), "sandbox")
      : spareFolder(sha256(`${workspace}\0${session}`));
    ending = await confine(command, execution, { ...sandbox, own, map: context.pathMap?.() });
  } else {
    const { execute } = await import("../../platform/processes.ts");
    ending = { exit: await execute("/bin/sh", ["-c", PLAIN_SHELL, command], execution) };
  }

  const { exit, withheld = [], taken = [], aside } = ending;
  const named = (paths: readonly string[]): string =>
    someOf(paths.map((path) => relative(workspace, path)));
  if (withheld.length > 0) {
    const effect = "A program that needs one may fail, or carry on without it.";
    context.warnOnce?.(`Commands in the sandbox cannot read ${named(withheld)}. ${effect}`);
  }
  const text = output.text();
  const how = typeof exit === "number" ? `Exit code ${exit}` : `Ended by ${exit}`;
  const hint = isConfined && sandbox ? hintFor(text, sandbox, named(withheld)) : "";
  const remarks = [
    hadJob && JOB_ENDED,
    /\bsource: not found/.test(text) && NO_SOURCE,
    taken.length > 0 &&
      `[Only a person may create or replace ${named(taken)}. What was there is now in ${aside}.]`,
    exit !== 0 && `[${how}.${hint}]`,
  ].filter((remark) => remark !== false);
  const whole =
    remarks.length === 0 ? text : text.replace(/(?<=[^\n])$/, "\n") + remarks.join("\n");
  if (exit === 0 && taken.length === 0) return whole;
  throw new ToolFailure(exit === 0 ? "protected" : "exit_code", whole);
}

export function describeSandbox({ network }: Sandbox): string {
  const limits = "It runs in a sandbox: only the workspace (but not .git) and /tmp can be written";
  return `${limits}, and the home folder is hidden.${network ? "" : " There is no network."}`;
}

/** What programs print when a mount stops them, and when they find no network. */
const MOUNT_ERROR =
  /read-?only|EROFS|resource busy|EBUSY|cross-device|EXDEV|permission denied|EACCES|not permitted/i;
const NETWORK_ERROR =
  /network|resol(ve|ution)|connect|getaddrinfo|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|fetch failed/i;
const MISSING = /no such file|ENOENT|not found|cannot (open|find)/i;

function hintFor(output: string, sandbox: Sandbox, withheld: string): string {
  const missesHome = MISSING.test(output) && output.includes(`${homedir()}/`);
  const missesNetwork = !sandbox.network && NETWORK_ERROR.test(output);
  if (!MOUNT_ERROR.test(output) && !missesHome && !missesNetwork) return "";
  const files = withheld && ` It withholds ${withheld}.`;
  const wayOut = 'If that is the cause, call again with "unconfined": true.';
  const setting = 'The user can make a hidden folder readable with the setting "sandbox.readable".';
  return ` ${describeSandbox(sandbox)}${files} ${wayOut} ${setting}`;
}
