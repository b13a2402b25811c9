/**
 * The paths that a command line touches, as far as its text shows: what it redirects, and every
 * word, since any may be a file's name. `cd` moves what they are relative to.
 */
import type { CommandLine } from "./command-line.ts";
import type { Target } from "./paths.ts";
import type { Places } from "./places.ts";
import type { Word } from "./shell-words.ts";
import { MAX_TARGETS, spellings, usesOf } from "./word-paths.ts";
import { programOf } from "./wrappers.ts";

export interface CommandPaths {
  readonly targets: readonly Target[];
  /** The most serious thing that it does to a path that cannot be known. */
  readonly unknown?: "redirects" | "names";
}

/** Each `cd` that may or may not succeed doubles the folders that the shell might be in. */
const MAX_FOLDERS = 16;
/** An argument that we cannot see does no harm here: these open no file. */
const OPENS_NOTHING = /^(echo|printf|true|false|:|sleep|exit|seq|test|\[)$/;
const HOME: Word = { text: "~", kind: "plain" };

export function pathsOf(line: CommandLine, disk: Places): CommandPaths {
  const places = withListsKept(disk);
  const hasPipe = line.all.some(({ after }) => after === "|");
  const targets: Target[] = [];
  let unknown: CommandPaths["unknown"];
  let looked = 0;
  // Where the shell is if every `cd` of this `&&` chain worked, and everywhere that it might be.
  let surely = [places.resolve(places.workspace)];
  let possibly = surely;
  let isLost = false;

  for (const command of line.all) {
    if (!command.nested && command.after !== "&&" && command.after !== "|") surely = possibly;
    const folders = command.nested ? possibly : surely;
    const program = programOf(command.words);
    const isHarmless = command.words.length === 0 || OPENS_NOTHING.test(program);
    // `echo .env >> .gitignore` only prints a name, unless another command is there to read it.
    const onlyPrints = /^(echo|printf)$/.test(program) && !command.nested && !hasPipe;

    for (const [word, use] of usesOf(command)) {
      if (++looked + targets.length > MAX_TARGETS) return { targets, unknown: "redirects" };
      if (onlyPrints && use === "named" && word.kind === "plain") continue;
      const isUnknown = word.kind === "unknown" || (isLost && !/^[/~]/.test(word.text));
      if (isUnknown && (use === "read" || use === "write")) unknown = "redirects";
      else if (isUnknown && !isHarmless) unknown ??= "names";
      for (const from of folders) {
        for (const path of spellings(word, use, from, places)) {
          targets.push({ path, from, use: isUnknown ? "named" : use });
        }
      }
    }

    if (program !== "cd" && program !== "pushd") continue;
    const to = command.words.slice(1).find((word) => !/^-./.test(word.text)) ?? HOME;
    isLost ||= to.kind !== "plain" || to.text === "-" || possibly.length >= MAX_FOLDERS;
    if (isLost) continue;
    const moved = folders.map((from) => places.resolve(to.text, from));
    possibly = [...new Set([...possibly, ...moved])];
    const isCertain = !command.nested && (command.after === "&&" || command.after === ";");
    surely = isCertain ? moved : possibly;
  }
  return { targets, unknown: targets.length > MAX_TARGETS ? "redirects" : unknown };
}

function withListsKept(places: Places): Places {
  const lists = new Map<string, readonly string[]>();
  function list(folder: string): readonly string[] {
    const names = lists.get(folder) ?? places.list(folder);
    lists.set(folder, names);
    return names;
  }
  return { workspace: places.workspace, resolve: (path, from) => places.resolve(path, from), list };
}
