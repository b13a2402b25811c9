/**
 * Settings come in layers: flags over the environment over files. A single value is taken from the
 * highest layer that has it. Rules are not: those of every layer hold, so a deny cannot be
 * overridden, only added to.
 */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { parseCommandPattern } from "../../governance/commands/command-patterns.ts";
import { anchored } from "../../governance/paths/anchor.ts";
import type { Permissions } from "../../governance/rules/index.ts";
import { advise } from "../../kernel/advice.ts";
import { messageOf } from "../../kernel/outcome.ts";
import type { Settings } from "../../kernel/part.ts";
import { parseJson } from "../../platform/json-file.ts";
import { localPlaces } from "../../platform/places.ts";
import { foldersFromRoot, isPresent } from "../../platform/repository.ts";
import { readText } from "../../platform/text.ts";
import { compileSchema } from "../../schema/compile.ts";
import { isStringList } from "../../schema/values.ts";
import { CORE_SETTINGS, type Layer, SETTINGS_SCHEMA, type Values } from "./config-schema.ts";
import { EXTENSIONS } from "./extensions.ts";
import { FLAG_TABLE, type Flags } from "./flags.ts";
import { serversIn } from "./mcp-json.ts";
import { isOtherProvider } from "./models.ts";
import { tightenOnly } from "./tightening.ts";
import { type Trust, trustIn } from "./trust.ts";

export const WORKSPACE_FILE = ".bridle/settings.json";
/** The files of a folder that trust is given to. */
const TRUSTED_FILES = [".mcp.json", WORKSPACE_FILE];

export interface Config {
  readonly workspace: string;
  readonly home: string;
  /** The lowest first. */
  readonly layers: readonly Layer[];
  readonly values: Values;
  readonly trust: Trust;
  /** What the workspace asks for and is not yet trusted with. */
  readonly waiting: readonly string[];
  /** Whether a trusted layer or folder turns the sandbox on. If not, being confined spares no question. */
  readonly isSandboxTrusted: boolean;
}

/** Throws, naming the file and the place, for anything wrong in any layer. */
export function loadConfig(flags: Flags, env: NodeJS.ProcessEnv = process.env): Config {
  const places = localPlaces();
  const { workspace } = places;
  const home = places.resolve(env.BRIDLE_HOME || join(homedir(), ".bridle"));
  const homeFile = join(home, "settings.json");
  const usersFiles = [homeFile, flags.config ?? homeFile].map((path) => places.resolve(path));

  const layers = existsSync(homeFile) ? [fileLayer(homeFile)] : [];
  const isProjects = (path: string): boolean =>
    isPresent(path) && !usersFiles.includes(places.resolve(path));
  const own = TRUSTED_FILES.filter(isProjects).map(fileLayer);
  const trust = trustIn(home, workspace, own);
  const given = [
    ...(flags.config ? [fileLayer(flags.config)] : []),
    ...commandLineLayers(flags, env),
  ];

  const trusted = [...layers, ...(trust.isGiven ? own : []), ...given];
  // Trust is given to one workspace, so the folders above it can only tighten.
  for (const folder of foldersFromRoot(workspace).slice(0, -1)) {
    const up = relative(workspace, folder);
    if (!isProjects(join(up, WORKSPACE_FILE))) continue;
    const layer = fileLayer(join(up, WORKSPACE_FILE));
    const { values } = tightenOnly(layer.values, merge(layers), trusted);
    layers.push({ ...layer, up, values, written: layer.values });
  }

  const waiting: string[] = [];
  for (const layer of own) {
    const { values, withheld } = tightenOnly(layer.values, merge(layers), trusted);
    layers.push(trust.isGiven ? layer : { ...layer, values });
    if (!trust.isGiven) waiting.push(...withheld.map((key) => `${key} in ${layer.source}`));
  }
  if (!trust.isGiven && trust.hasPlugins) waiting.push("the plugins in .bridle/plugins");
  layers.push(...given);
  const values = merge(layers);
  const isTrustedAbove = (up: string): boolean => {
    const files = TRUSTED_FILES.filter((source) => isProjects(join(up, source)));
    const texts = files.map((source) => ({ source, text: readText(join(up, source)), values: {} }));
    return trustIn(home, resolve(workspace, up), texts).isGiven;
  };
  const isSandboxTrusted =
    Boolean(merge(trusted).sandbox) ||
    layers.some(({ up, written }) => up && written?.sandbox && isTrustedAbove(up));
  const asker = layers.findLast((layer) => layer.values.sandbox && !layer.up);
  if (values.sandbox && !isSandboxTrusted && asker) {
    waiting.push(`confined commands without a question, from sandbox in ${asker.source}`);
  }
  return { workspace, home, layers, values, trust, waiting, isSandboxTrusted };
}

/** Call it wherever the settings are about to be used. */
export function warnIfUntrusted({ waiting }: Config, notify: (text: string) => void): void {
  if (waiting.length === 0) return;
  const problem = "This workspace is not trusted, so these are not in force";
  notify(`${problem}: ${waiting.join("; ")}. Read them, then run "trust".`);
}

/** The same settings, with a file or a layer above all the others. */
export function withLayer(config: Config, top: Layer | string): Config {
  const layers = [...config.layers, typeof top === "string" ? fileLayer(top) : top];
  const isSandboxTrusted = config.isSandboxTrusted || Boolean(layers.at(-1)?.values.sandbox);
  return { ...config, layers, values: merge(layers), isSandboxTrusted };
}

export function coreSettings({ values, layers, workspace }: Config): Settings {
  const own = Object.entries(values).filter(([key]) => key in CORE_SETTINGS);
  const setsOf = (pick: (values: Values) => Permissions | undefined): Permissions[] =>
    layers.map(({ source, values, up, folder = up && resolve(workspace, up) }) => {
      const rules = { ...pick(values), source };
      return folder ? anchored(rules, folder) : rules;
    });
  const roles = Object.entries(values.roles ?? {}).map(([name, role]) => [
    name,
    { ...role, permissions: setsOf(({ roles }) => roles?.[name]?.permissions) },
  ]);
  const permissions = setsOf((each) => each.permissions);
  return { ...Object.fromEntries(own), permissions, roles: Object.fromEntries(roles) };
}

/** The files that decide what may be done, which a tool must therefore not write. */
export function filesInUse({ layers }: Config, flags: Flags): string[] {
  const files = layers.filter(({ text }) => text !== undefined).map(({ source }) => source);
  const folders = layers.flatMap(({ values }) =>
    EXTENSIONS.map(({ key, frozen }) => values[key] && frozen?.(values[key]))
      .filter(isStringList)
      .flat(),
  );
  return [...files, ...folders, ...(flags.tools ?? [])].map((path) =>
    path.startsWith("~/") ? path : resolve(path),
  );
}

function fileLayer(source: string): Layer {
  const text = readText(source);
  if (source === ".mcp.json") return { source, values: serversIn(text, source), text };
  const values = parseJson<Values>(text, source, SETTINGS_SCHEMA);
  const holders = [values, ...Object.values(values.roles ?? {})];
  const rules = holders.flatMap(({ permissions }) => Object.values(permissions?.commands ?? {}));
  if (typeof values.sandbox === "object") rules.push(values.sandbox.unconfined ?? []);
  for (const rule of rules.flat()) {
    try {
      parseCommandPattern(rule);
    } catch (error) {
      const line = text.split(JSON.stringify(rule))[0]?.split("\n").length;
      throw new Error(`${source}:${line}: ${messageOf(error)}`);
    }
  }
  return { source, values, text, folder: source === WORKSPACE_FILE ? process.cwd() : undefined };
}

function commandLineLayers(flags: Flags, env: NodeJS.ProcessEnv): Layer[] {
  const validate = compileSchema(SETTINGS_SCHEMA);
  const variables: Layer[] = [];
  const given: Layer[] = [];
  for (const [name, { setting, value, repeats }] of FLAG_TABLE) {
    if (!setting) continue;
    const layer = (source: string, text: unknown, besideModel?: string): Layer => {
      const isNumber = value === "N" && /^\d+$/.test(String(text));
      const values = { [setting]: isNumber ? Number(text) : text };
      const problem = advise(validate(values), values);
      if (problem) throw new Error(`${source}: ${problem}`);
      return { source, values, besideModel };
    };
    const variable = `BRIDLE_${name.toUpperCase().replaceAll("-", "_")}`;
    const fromEnv = env[variable];
    const listed = repeats ? fromEnv?.split(",") : fromEnv;
    if (fromEnv) variables.push(layer(variable, listed, env.BRIDLE_MODEL));
    const fromFlag = flags[name as keyof Flags];
    if (fromFlag) given.push(layer(`--${name}`, fromFlag, flags.model));
  }
  return [...variables, ...given];
}

function merge(layers: readonly Layer[]): Values {
  const all = layers.map(({ values }) => values);
  const merged: Values = Object.assign({}, ...all);
  const providers = mergeEntries(all.map(({ providers }) => providers));
  const roles = mergeEntries(all.map(({ roles }) => roles));
  return { ...merged, roles, providers, baseUrl: baseUrlFor({ ...merged, providers }, layers) };
}

/** A base URL is for the model that it was written beside. Another model's key must not go to it. */
function baseUrlFor({ model, providers }: Values, layers: readonly Layer[]): string | undefined {
  const { values = {}, besideModel } = layers.findLast((each) => each.values.baseUrl) ?? {};
  if (values.model && values.model !== model) return undefined;
  const isElsewhere = besideModel && model && isOtherProvider(model, besideModel, providers);
  return isElsewhere ? undefined : values.baseUrl;
}

/** Field by field, so that naming an entry again does not drop what it had. */
function mergeEntries<T>(
  tables: readonly (Readonly<Record<string, T>> | undefined)[],
): Record<string, T> {
  const merged = new Map<string, T>();
  for (const [name, entry] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    merged.set(name, { ...merged.get(name), ...entry });
  }
  return Object.fromEntries(merged);
}
