/** Builds the harness that the command line uses, from the settings and the flags. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Ask } from "../governance/approval.ts";
import { Policy } from "../governance/policy.ts";
import { createHarness, type Harness } from "../harness.ts";
import { fileJournal, pathsOf } from "../journal/file.ts";
import { cut } from "../kernel/cut.ts";
import type { Model } from "../kernel/model.ts";
import { messageOf } from "../kernel/outcome.ts";
import { didYouMean } from "../kernel/suggest.ts";
import type { Tool } from "../kernel/tool.ts";
import { bounded } from "../platform/bounded.ts";
import { secretsIn, withoutKeys } from "../platform/environment.ts";
import { readJsonFile } from "../platform/json-file.ts";
import { localPlaces } from "../platform/places.ts";
import { readText } from "../platform/text.ts";
import type { Schema } from "../schema/check.ts";
import { builtinTools } from "../tools/builtin.ts";
import { type Config, coreSettings, filesInUse } from "./config.ts";
import type { Flags } from "./flags.ts";

export interface RuntimeOptions {
  readonly config: Config;
  readonly flags: Flags;
  readonly model?: Model;
  readonly ask?: Ask;
  /** The default is the config's. */
  readonly workspace?: string;
  /** For a harness whose sessions are not kept. */
  readonly unrecorded?: boolean;
  notify(text: string): void;
}

export interface Runtime {
  readonly harness: Harness;
}

/** In characters. The file goes with every request, so a long one costs on every turn. */
export const LONGEST_INSTRUCTIONS = 32_000;

export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { config, flags, model, ask, notify, workspace = config.workspace } = options;
  const settings = coreSettings(config);
  const places = {
    ...localPlaces(workspace),
    secret: [config.home],
    frozen: filesInUse(config, flags),
  };
  const mayRead = new Policy(settings, places).reader([settings.role]);
  const keyNames = Object.values(config.values.providers ?? {}).flatMap(
    ({ keyEnv }) => keyEnv ?? [],
  );
  const env = withoutKeys(process.env, keyNames);
  const sessions = sessionsFolder(config);
  const backups = (session: string): string => pathsOf(sessions, session).vault;

  const ownTools = await Promise.all((flags.tools ?? []).map(importTools));
  const schemaFile = flags["output-schema"];
  const harness = createHarness({
    ...{ model, ask, settings, places, bounded },
    tools: [...builtinTools({ workspace, env, backups }), ...ownTools.flat()],
    prompt: `The workspace is ${workspace}.\n\n${instructions(workspace, mayRead, notify)}`.trim(),
    journal: options.unrecorded ? undefined : fileJournal(sessions, { workspace }),
    secrets: secretsIn(process.env, keyNames),
    outputSchema: schemaFile
      ? readJsonFile<Schema>(schemaFile, { type: ["object", "boolean"] })
      : undefined,
  });
  for (const text of misspeltTools(config, harness)) notify(text);
  return { harness };
}

export function sessionsFolder({ home }: Config): string {
  return join(home, "sessions");
}

async function importTools(path: string): Promise<Tool[]> {
  if (!existsSync(path)) throw new Error(`--tools: there is no file ${path}.`);
  const module = await import(pathToFileURL(resolve(path)).href).catch((error) => {
    throw new Error(`${path} cannot be loaded: ${messageOf(error)}`);
  });
  // Outside a package of modules, a TypeScript file arrives wrapped once more.
  const tools = module.default?.default ?? module.default;
  if (Array.isArray(tools)) return tools;
  throw new Error(`${path} must export its tools as a list: export default [myTool];`);
}

/** The file is the repository's, and could be a link to a key, so the read rule applies to it. */
function instructions(
  workspace: string,
  mayRead: (path: string) => boolean,
  notify: (text: string) => void,
): string {
  const path = join(workspace, "AGENTS.md");
  try {
    if (!existsSync(path)) return "";
    if (!mayRead(path)) throw new Error("The path rules forbid reading it.");
    const text = readText(path);
    if (text.length > LONGEST_INSTRUCTIONS)
      notify(`AGENTS.md is cut to ${LONGEST_INSTRUCTIONS} characters.`);
    return `Its AGENTS.md says:\n\n${cut(text, LONGEST_INSTRUCTIONS)}`;
  } catch (error) {
    notify(`AGENTS.md is left out. ${messageOf(error)}`);
    return "";
  }
}

/** A rule may name a tool that only another workspace has, so a near miss is a warning and no error. */
function misspeltTools({ layers }: Config, harness: Harness): string[] {
  const names = harness.tools.list().map(({ name }) => name);
  return layers.flatMap(({ source, values }) => {
    const holders = [values, ...Object.values(values.roles ?? {})];
    const rules = holders.flatMap(({ permissions, tools }) =>
      [permissions?.denyTools, permissions?.allowTools, tools].flat(),
    );
    return rules.flatMap((rule) => {
      const hint =
        typeof rule === "string" &&
        !rule.includes("*") &&
        !names.includes(rule) &&
        didYouMean(rule, names);
      return hint ? [`${source} has a rule for "${rule}", which is no tool here.${hint}`] : [];
    });
  });
}
