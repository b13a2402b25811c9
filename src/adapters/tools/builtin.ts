/** The eight built-in tools. The list is short on purpose: models choose worse among more. */
import { madeFor } from "../../governance/paths/anchor.ts";
import type { Tool } from "../../kernel/tool.ts";
import { withoutKeys } from "../../platform/environment.ts";
import { localPlaces, refuseWindows } from "../../platform/places.ts";
import { type SandboxSetting, sandboxOf } from "../../platform/sandbox-setting.ts";
import { echo, getTime } from "./basic.ts";
import { commandTools } from "./command.ts";
import { readFile } from "./read.ts";
import type { Backups } from "./restore.ts";
import { listFiles, searchFiles } from "./search.ts";
import { Seen } from "./seen.ts";
import { writingTools } from "./write.ts";

export interface BuiltinOptions {
  /** The default is the current folder. It must be the harness's workspace. */
  readonly workspace?: string;
  readonly backups?: Backups;
  /** For commands. The default is this process's, without the models' keys. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Confines `run_command` with bubblewrap. */
  readonly sandbox?: SandboxSetting;
}

/** Throws on Windows, outside WSL. */
export function builtinTools(options: BuiltinOptions = {}): Tool[] {
  if (process.platform === "win32") refuseWindows();
  const places = localPlaces(options.workspace);
  const seen = new Seen(options.backups);
  const local = [
    readFile(places, seen),
    listFiles(places),
    searchFiles(places),
    ...writingTools(places, seen, options.backups),
    ...commandTools({
      // The command line adds whether its sandbox is trusted.
      ...options,
      places,
      env: options.env ?? withoutKeys(process.env),
      sandbox: sandboxOf(options.sandbox),
    }),
  ];
  return [echo, getTime, ...local.map((tool) => madeFor(places.workspace, tool))];
}
