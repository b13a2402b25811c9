/** What a call of an MCP tool would touch. The settings may say which arguments are paths, or not. */

import { join, resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { DOUBTFUL, type Doubting } from "../../governance/paths/mentions.ts";
import type { Places } from "../../governance/paths/places.ts";
import { expandHome } from "../../platform/places.ts";
import { statOf } from "../../platform/stat.ts";
import { canonical, isObject, type JsonObject } from "../../schema/values.ts";
import { expandVariables } from "../host.ts";
import type { ToolSettings } from "./settings.ts";

export interface ArgumentMap
  extends Pick<ToolSettings, "reads" | "writes" | "sends" | "text" | "command"> {
  /** Set if the tool may well change what is listed under `reads`. */
  readonly doubtsReads?: boolean;
}

/** `folders` are where the server may start a relative path from, beside the workspace. */
export function accessFor(
  map: ArgumentMap,
  folders: readonly string[],
  input: JsonObject,
): Doubting {
  const valuesOf = (name: string): unknown[] => [input[name] ?? []].flat(Infinity);
  const pathsAt = (name: string): string[] => valuesOf(name).map((value) => textOf(name, value));
  const declared = [map.doubtsReads ? [] : map.reads, map.writes, map.text, map.command].flat();
  const others = Object.entries(input).flatMap(([name, value]) =>
    declared.includes(name) ? [] : namedTexts(name, value),
  );
  const pathsOf = (texts: readonly NamedText[]): Set<string> =>
    new Set(texts.flatMap(({ text }) => pathsIn(text.trim(), folders)));
  const plain = pathsOf(others.filter((each) => !mayWellBeText(each)));
  const doubtful = [...pathsOf(others.filter(mayWellBeText))].filter((path) => !plain.has(path));
  return {
    reads: (map.reads ?? []).flatMap(pathsAt),
    writes: (map.writes ?? []).flatMap(pathsAt),
    // Any part of an object may be the destination, so an approval vouches only for all of it.
    sends: map.sends?.flatMap(valuesOf).map((to) => (isObject(to) ? canonical(to) : String(to))),
    command: map.command && textOf(map.command, input[map.command] ?? ""),
    mentions: [...plain, ...doubtful],
    [DOUBTFUL]: new Set(doubtful),
  };
}

/** A text in the arguments, and the nearest key above it. */
interface NamedText {
  readonly name: string;
  readonly text: string;
}

/** The last word of an argument's name, as in `filePath` and `new_text`, tells what it holds. */
const PATH_WORD =
  /^(path|file|filename|dir|directory|folder|cwd|source|src|destination|dest|uri)s?$/;
const TEXT_WORD =
  /^(content|text|body|string|str|line|message|comment|description|title|subject|summary|note|observation|thought|prompt|query|pattern|regex|replacement|old|new|label|tag)s?$/;

function namedTexts(name: string, value: unknown): NamedText[] {
  if (typeof value === "string") return [{ name, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => namedTexts(name, item));
  // A key may be a path too, as in a map from files to their contents.
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, inner]) => [
    { name: "", text: key },
    ...namedTexts(key, inner),
  ]);
}

/** The name decides if it can. Otherwise a line break, or a space before any slash, suggests text. */
function mayWellBeText({ name, text }: NamedText): boolean {
  const word =
    name
      .split(/[_ -]|(?<=[a-z])(?=[A-Z])/)
      .at(-1)
      ?.toLowerCase() ?? "";
  if (PATH_WORD.test(word)) return false;
  return TEXT_WORD.test(word) || text.includes("\n") || /^[^/\s]+\s/.test(text.trim());
}

/** Throws, and so denies the call, for a value that the rules cannot read. */
function textOf(name: string, value: unknown): string {
  if (typeof value !== "object") return String(value);
  throw new Error(`the settings say that "${name}" is a path or a command, and it is not a text`);
}

function pathsIn(written: string, folders: readonly string[]): string[] {
  // Some servers take the quotes off a path.
  const path = written.replace(/^["']|["']$/g, "");
  if (path === "" || path.includes("\n")) return [];
  if (/^file:/i.test(path) && URL.canParse(path)) return [unescapeUrl(new URL(path).pathname)];
  const there = folders.filter((folder) => statOf(join(folder, path.split("/")[0] ?? "")));
  return /^[/~]|^[./]+$/.test(path)
    ? [path]
    : [path, ...there.map((folder) => `${folder}/${path}`)];
}

/** The folders among a server's words, such as those that a filesystem server is given. */
export function foldersAmong(words: readonly unknown[], places?: Places): string[] {
  const paths = words.map((word) =>
    resolve(places?.workspace ?? ".", expandHome(expandVariables(String(word)))),
  );
  return paths.filter((path) => path !== places?.workspace && statOf(`${path}/`));
}

/** A server has its own idea of where a relative path starts, so it gets the one that we judged. */
export function withRealPaths(input: JsonObject, map: ArgumentMap, places?: Places): JsonObject {
  const real = (path: unknown): unknown =>
    Array.isArray(path) ? path.map(real) : (places?.resolve(String(path)) ?? path);
  const names = [...(map.reads ?? []), ...(map.writes ?? [])];
  const given = names.filter((name) => input[name] !== undefined && input[name] !== null);
  return { ...input, ...Object.fromEntries(given.map((name) => [name, real(input[name])])) };
}
