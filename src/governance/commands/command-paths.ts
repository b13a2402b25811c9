/**
 * The paths that a command line touches, as far as its text shows: what it redirects, and every
 * word, since any may be a file's name. `cd` moves what they are relative to.
 */

import { MAX_TARGETS, type Places, type Target } from "../paths/index.ts";
import type { CommandLine } from "./command-line.ts";
import type { Word } from "./shell-words.ts";
import { spellings, usesOf } from "./word-paths.ts";

export interface CommandPaths {
  readonly targets: readonly Target[];
  /** Set if a path is only known at run time. A redirect matters more than an argument. */
  readonly unknown?: "redirects" | "names";
  /** The targets whose contents may be lost: what is removed, moved or overwritten. */
  readonly endangered?: readonly Target[];
  /** Whether `rm` or its like gets a path that is only known at run time. */
  readonly destroysUnknown?: boolean;
  /** Words that are probably patterns or messages. They are not among the `targets`. */
  readonly doubtful?: readonly Target[];
  readonly hasTooManyPaths?: boolean;
}

/** Each `cd` that may or may not succeed doubles the folders that the shell might be in. */
const MAX_FOLDERS = 16;
/** These programs open no file, so an unknown argument does no harm. */
const OPENS_NOTHING = /^(echo|printf|true|false|:|sleep|exit|seq|test|\[)$/;
/** Searched for in a program's name, and in the text of a line that cannot be read. */
const DESTROYS =
  /(?<![\w-])(rm|rmdir|unlink|shred|mv|truncate|chmod|chown|chgrp|dd|find$|-delete)(\s|$)/i;
/** After one of these, commands run in a folder that we do not follow. */
const LEAVES_FOLDER = /^(popd|chroot|(env|sudo) (.* )?(-[CD]|--chdir))/;
const HOME: Word = { text: "~", kind: "plain" };

export function pathsOf(line: CommandLine, disk: Places): CommandPaths {
  const places = withListsKept(disk);
  const hasPipe = line.all.some(({ after }) => after === "|");
  const targets: Target[] = [];
  const endangered: Target[] = [];
  const doubtful: Target[] = [];
  let destroysUnknown = line.unreadable !== undefined && DESTROYS.test(line.text);
  let unknown: CommandPaths["unknown"];
  let looked = 0;
  // A `cd` can fail. `surely` assumes that those of this `&&` chain worked, and `possibly` does not.
  let surely = [places.resolve(places.workspace)];
  let possibly = surely;
  const pushed: string[][] = [];
  let isLost = false;
  let hasLeft = false;

  for (const command of line.all) {
    if (!command.nested && command.after !== "&&" && command.after !== "|") surely = possibly;
    const folders = command.nested ? possibly : surely;
    const { program } = command;
    const isHarmless = command.words.length === 0 || OPENS_NOTHING.test(program);
    // `echo .env >> .gitignore` only prints a name, unless another command is there to read it.
    const onlyPrints = /^(echo|printf)$/.test(program) && !command.nested && !hasPipe;

    for (const [word, use] of usesOf(command)) {
      if (++looked + targets.length > MAX_TARGETS) return { targets, hasTooManyPaths: true };
      if (onlyPrints && use === "named" && word.kind === "plain") continue;
      const isUnknown = word.kind === "unknown" || (isLost && !/^[/~]/.test(word.text));
      if (isUnknown && (use === "read" || use === "write")) unknown = "redirects";
      else if (isUnknown && !isHarmless) unknown ??= "names";
      const found = folders.flatMap((from) =>
        spellings(word, use, from, places).map(
          (path): Target => ({ path, from, use: isUnknown || use === "text" ? "named" : use }),
        ),
      );
      (use === "text" ? doubtful : targets).push(...found);
      if ((use !== "altered" && use !== "removed") || /^(mkdir|touch)$/.test(program)) continue;
      endangered.push(...found);
      destroysUnknown ||= (isUnknown || hasLeft) && DESTROYS.test(program);
    }

    hasLeft ||= LEAVES_FOLDER.test(
      [program, ...command.words.slice(1).map(({ text }) => text)].join(" "),
    );
    if (program === "pushd" && !command.nested) pushed.push(folders);
    if (program === "popd" && !command.nested) surely = pushed.pop() ?? possibly;
    // Only the shell's own `cd` moves it, and the shell does not ignore case.
    if (!/^(cd|pushd)$/.test(command.words[0]?.text ?? "")) continue;
    const to = command.words.slice(1).find((word) => !/^-./.test(word.text)) ?? HOME;
    isLost ||= to.kind !== "plain" || to.text === "-" || possibly.length >= MAX_FOLDERS;
    if (isLost) continue;
    const moved = folders.map((from) => places.resolve(to.text, from));
    possibly = [...new Set([...possibly, ...moved])];
    const isCertain = !command.nested && (command.after === "&&" || command.after === ";");
    surely = isCertain ? moved : possibly;
  }
  return {
    targets,
    unknown,
    endangered,
    destroysUnknown,
    doubtful,
    hasTooManyPaths: targets.length > MAX_TARGETS,
  };
}

/** Many words look in the same folder, so each folder is listed once. */
function withListsKept(places: Places): Places {
  const lists = new Map<string, readonly string[]>();
  function list(folder: string): readonly string[] {
    const names = lists.get(folder) ?? places.list(folder);
    lists.set(folder, names);
    return names;
  }
  return { workspace: places.workspace, resolve: (path, from) => places.resolve(path, from), list };
}
