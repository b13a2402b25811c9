/**
 * Finds the secrets in a workspace's env files. The rules keep tools from `.env`, but `grep -r`,
 * `git log -p` or a program's own log can still print what is in it.
 */
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { secretsOf } from "../governance/secrets/index.ts";
import { foldersFromRoot } from "./repository.ts";
import { stampOf, statOf } from "./stat.ts";
import { decode, readBytes } from "./text.ts";

const ENV_FILE = /^\.env|\.env$|^\.dev\.vars|\.tfvars$|^\.npmrc$/;
const TEMPLATE = /[.-](example|sample|template|tmpl|tpl|dist)(\.|$)/;
/** These hold other people's code, and most of a project's folders. */
const NOT_OURS = /^(node_modules|\.git|\.?venv|site-packages|__pycache__|vendor|target|\.cache)$/;
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.:/@-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^\r\n]*))/gm;

/** The nearest folders come first, and a search of this many takes some 50 ms. */
const MAX_FOLDERS = 3_000;
const LARGEST_FILE = 1_000_000;
/** How long to believe what was found: of the files that are known, and of where they are. */
const FRESH_MS = { files: 10, search: 5_000 };

const watchers = new Map<string, () => readonly string[]>();

/** Returns a function that gives the secrets as they are now: the same list, until they change. */
export function envFileSecrets(workspace: string): () => readonly string[] {
  const watcher = watchers.get(workspace) ?? watch(workspace);
  watchers.set(workspace, watcher);
  return watcher;
}

function watch(workspace: string): () => readonly string[] {
  const stampAt = (path: string): string => {
    const stats = statOf(path);
    return stats ? stampOf(stats) : "";
  };
  const stamps = new Map<string, string>();
  let secrets: readonly string[] = [];
  let [lookedAt, searchedAt, top] = [-Infinity, -Infinity, ""];
  return () => {
    const now = performance.now();
    if (now - lookedAt < FRESH_MS.files) return secrets;
    const hasNewNames = top !== stampAt(workspace);
    if (hasNewNames || now - searchedAt > FRESH_MS.search) {
      [searchedAt, top] = [now, stampAt(workspace)];
      for (const path of envFilesIn(workspace)) stamps.set(path, stamps.get(path) ?? "");
    }
    for (const [path, known] of stamps) {
      const stamp = stampAt(path);
      if (stamp === known) continue;
      stamps.set(path, stamp);
      // A secret stays one after its file has been changed or moved.
      secrets = [...new Set([...secrets, ...secretsInFile(path)])];
    }
    lookedAt = performance.now();
    return secrets;
  };
}

function envFilesIn(workspace: string): string[] {
  const above = foldersFromRoot(workspace).slice(0, -1);
  const folders = [...above, workspace];
  const found: string[] = [];
  for (const folder of folders) {
    const entries: Dirent[] =
      unlessThrown(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    for (const entry of entries) {
      const { name } = entry;
      if (!entry.isDirectory()) {
        if (ENV_FILE.test(name) && !TEMPLATE.test(name)) found.push(join(folder, name));
      } else if (folders.length < MAX_FOLDERS && !above.includes(folder) && !NOT_OURS.test(name)) {
        folders.push(join(folder, name));
      }
    }
  }
  return found;
}

function secretsInFile(path: string): string[] {
  const isSmall = (statOf(path)?.size ?? Infinity) <= LARGEST_FILE;
  const text = (isSmall && unlessThrown(() => decode(readBytes(path)))) || "";
  return [...text.matchAll(ASSIGNMENT)].flatMap(([, name = "", double, single, bare = ""]) => {
    const value = double ?? single ?? bare.replace(/\s#.*/, "").trim();
    // `${OTHER}` names a secret, and is none.
    return /^\$[{(]?[\w ./-]+[})]?$/.test(value) ? [] : secretsOf(name, value);
  });
}
