/** Builds the harness that the command line uses, from the settings and the flags. */

import { join, resolve } from "node:path";
import { fileJournal } from "../adapters/journal/file.ts";
import { sessionPaths } from "../adapters/journal/reading.ts";
import { builtinTools } from "../adapters/tools/builtin.ts";
import { importTools } from "../adapters/tools/import.ts";
import type { Host, Loaded } from "../extensions/host.ts";
import { reachOf } from "../governance/paths/reach.ts";
import { ROLES, rulesOfRole } from "../governance/roles/index.ts";
import type { Mask } from "../governance/secrets/index.ts";
import { createHarness } from "../harness.ts";
import type { Model } from "../kernel/loop/model.ts";
import type { Ask } from "../kernel/part.ts";
import { bounded } from "../platform/bounded.ts";
import { localMask, secretsIn, withoutKeys } from "../platform/environment.ts";
import { sha256 } from "../platform/hash.ts";
import { readJsonFile } from "../platform/json-file.ts";
import { expandHome, localPlaces } from "../platform/places.ts";
import type { Schema } from "../schema/check.ts";
import type { Harness } from "../session/assemble.ts";
import { type Config, coreSettings, filesInUse } from "./settings/config.ts";
import type { Flags } from "./settings/flags.ts";
import { idleRulesIn } from "./settings/idle-rules.ts";
import { instructions } from "./settings/instructions.ts";
import { loadExtensions } from "./settings/load-extensions.ts";
import { namedModel } from "./settings/models.ts";
import { scriptsNamed } from "./settings/scripts.ts";
import { trackedWarning } from "./settings/tracked.ts";
import { type Work, watched } from "./terminal/watch.ts";

export interface RuntimeOptions extends Pick<Host, "notify" | "version" | "front"> {
  readonly config: Config;
  readonly flags: Flags;
  readonly model?: Model;
  readonly ask?: Ask;
  /** Where the tools work, and where sessions and notes are kept. The defaults are the config's. */
  readonly workspace?: string;
  readonly state?: string;
  /** If `workspace` is a copy, the folder above it that stands for `/`. */
  readonly mirror?: string;
  /** For a harness that only judges calls, and keeps no journal. */
  readonly unrecorded?: boolean;
  /** Where the built-in tools put their work, by call id, if a person is watching. */
  readonly work?: Map<string, Work>;
}

export interface Runtime extends Pick<Host, "mayRead" | "mask"> {
  readonly harness: Harness;
  /** By settings key. */
  readonly extensions: ReadonlyMap<string, Loaded>;
}

export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { config, flags, model, ask, workspace = config.workspace, state = config.home } = options;
  const settings = coreSettings(config);
  // This throws for an unknown role, which must stop the start before any server is launched.
  const sets = [settings.permissions ?? [], rulesOfRole(settings.role, settings)].flat();
  const places = {
    ...localPlaces(workspace),
    mirror: options.mirror,
    secret: [config.home, state],
    frozen: filesInUse(config, flags),
  };
  const keyNames = keyNamesIn(config);
  const env = withoutKeys(process.env, keyNames);
  const mask = maskFor(config, workspace);
  const sessions = sessionsFolder({ home: state });
  const tools = [
    ...builtinTools({
      workspace,
      env,
      sandbox: config.values.sandbox,
      ...{ isSandboxTrusted: config.isSandboxTrusted },
      backups: (session) => sessionPaths(sessions, session).vault,
    }).map((tool) => (options.work ? watched(tool, options.work, mask) : tool)),
    ...(await Promise.all((flags.tools ?? []).map(importTools))).flat(),
  ];
  const schemaFile = flags["output-schema"];
  const outputSchema = schemaFile
    ? readJsonFile<Schema>(schemaFile, { type: "object", minProperties: 1 })
    : undefined;

  const host: Omit<Host, "folders" | "addSettings"> = {
    places,
    env,
    mask,
    home: config.home,
    version: options.version,
    front: options.front,
    mode: settings.mode ?? "default",
    roles: Object.keys({ ...ROLES, ...settings.roles }),
    toolNames: tools.map((tool) => tool?.name),
    mayRead: reachOf(places, () => ({ sets: [sets], onlyReads: true })).mayRead,
    notify: (text) => options.notify(mask(text)),
    // Symlinks are not followed: a folder named inside the workspace counts as the workspace's.
    locate: (path) => resolve(config.workspace, expandHome(path)),
    stateFolder: (kind) => join(state, kind, sha256(places.workspace).slice(0, 16)),
    journalOf: (session) => sessionPaths(sessions, session).journal,
    model: (spec) => (spec ? namedModel(spec, config.values) : harness.model),
  };
  const { extensions, layers } = await loadExtensions(config, host);
  places.frozen.push(...scriptsNamed(layers, config.workspace));
  const harness: Harness = createHarness({
    model,
    ask,
    settings,
    places,
    bounded,
    tools,
    ...{ mask },
    outputSchema,
    // They are reported below, with the file that each is in.
    allowIdleRules: true,
    extensions: [...extensions.values()],
    prompt: instructions(host),
    journal: options.unrecorded ? undefined : fileJournal(sessions, { workspace }),
  });
  for (const text of idleRulesIn(config, harness.tools.list())) host.notify(text);
  const warning = config.values.sandbox && trackedWarning(settings, host);
  if (warning) host.notify(warning);
  return { harness, extensions, mayRead: host.mayRead, mask };
}

export function maskFor(config: Config, workspace = config.workspace): Mask {
  return localMask(workspace, secretsIn(process.env, keyNamesIn(config)));
}

export function sessionsFolder({ home }: Pick<Config, "home">): string {
  return join(home, "sessions");
}

/** The variables that hold the keys of the user's own providers, whatever they are called. */
function keyNamesIn({ values }: Config): string[] {
  const providers = Object.values(values.providers ?? {});
  return providers.flatMap(({ keyEnv, tokenEnv }) => [keyEnv ?? [], tokenEnv ?? []].flat());
}
