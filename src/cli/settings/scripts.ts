/**
 * Hooks and MCP servers run outside every rule, so a tool that rewrote their scripts could do
 * anything. This finds the scripts that their commands name. Data files and folders are left out.
 */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { expandVariables } from "../../extensions/host.ts";
import { readCommandLine } from "../../governance/commands/command-line.ts";
import { shellQuoted } from "../../governance/commands/shell-words.ts";
import { expandHome } from "../../platform/places.ts";
import { isPresent } from "../../platform/repository.ts";
import { isFile } from "../../platform/stat.ts";
import { fields } from "../../schema/loose.ts";
import type { Layer } from "./config-schema.ts";

/** The ways to spell the workspace, which is where these commands start. */
const PROJECT = /\$\{(\w+_PROJECT_DIR|PWD)(:?-[^}]*)?\}|\$(\w+_PROJECT_DIR|PWD)\b|\$\(pwd\)/g;
const SCRIPT = /\.([cm]?[jt]s|[jt]sx|(ba|z|k)?sh|fish|py|rb|pl|php|lua|ps1|jar|go|awk|jq)$/;
const INTERPRETER = /(^|\/)((ba|da|z|k)?sh|node|bun|tsx|python[\d.]*|ruby|perl|php|source|\.)$/;
const CHANGES_FOLDER = /^(cd|pushd|-C|--(directory|dir|cwd|prefix|project))$/;
/** What an interpreter may add to the name that it is given. */
const ENDINGS = ["", ".js", ".py", "/index.js", "/__main__.py"];
const EXECUTABLE_BITS = 0o111;

/** Returns absolute paths. A script that does not exist yet is among them. */
export function scriptsNamed(layers: readonly Layer[], workspace: string): string[] {
  // The commands of a folder above do not run here, but they do when Bridle next starts there.
  const scripts = layers.flatMap(({ values, up = ".", written: { hooks, mcpServers } = values }) =>
    linesIn([hooks, mcpServers]).flatMap((line) => scriptsIn(line, resolve(workspace, up))),
  );
  return [...new Set(scripts)];
}

/** Every `command` at any depth, as a shell line. With `args`, it is a program and its words. */
function linesIn(setting: unknown): string[] {
  if (typeof setting !== "object" || setting === null) return [];
  const { command, args, cwd } = fields(setting);
  if (typeof command !== "string") return Object.values(setting).flatMap(linesIn);
  const expanded = (word: unknown): string =>
    expandVariables(
      String(word)
        .replace(PROJECT, ".")
        .replace(/\$(\w+)/g, "$${$1}"),
    );
  const quoted = (words: unknown[]): string => words.map(expanded).map(shellQuoted).join(" ");
  const line = `${cwd ? `${quoted(["cd", cwd])}; ` : ""}${quoted([command, args ?? []].flat())}`;
  return [line, expanded(command).replaceAll("$(git rev-parse --show-toplevel)", ".")];
}

function scriptsIn(line: string, workspace: string): string[] {
  const commands = readCommandLine(line).all.map(({ words, redirects }) => {
    const inputs = redirects.filter(({ use }) => use === "read").map(({ target }) => target);
    return [...words, ...inputs].flatMap(({ text }) => text.split(/=(?<=^--[\w-]+=)/));
  });
  const moves = commands.flat().filter((_, at, all) => CHANGES_FOLDER.test(all[at - 1] ?? ""));
  const folders = [...new Set([".", ...moves])].map((folder) =>
    resolve(workspace, expandHome(folder)),
  );
  return folders.flatMap((folder) => commands.flatMap((words) => scriptsAmong(words, folder)));
}

function scriptsAmong(words: readonly string[], folder: string): string[] {
  const operand = words.findIndex((word, index) => index > 0 && !word.startsWith("-"));
  return words.flatMap((word, index) => {
    const path = resolve(folder, expandHome(word));
    if (index === operand && INTERPRETER.test(words[0] ?? "")) {
      const name = words[index - 1] === "-m" ? resolve(folder, ...word.split(".")) : path;
      const found = ENDINGS.map((ending) => name + ending).filter(isFile);
      if (found.length > 0) return found;
    }
    const isCode = index === 0 ? word.includes("/") : SCRIPT.test(word);
    if (isFile(path)) return isCode || statSync(path).mode & EXECUTABLE_BITS ? [path] : [];
    // Inline code, a pattern and a package such as `@scope/server` are not files to come.
    return isCode && !isPresent(path) && !/^@|[\s*?{"'$]/.test(word) ? [path] : [];
  });
}
