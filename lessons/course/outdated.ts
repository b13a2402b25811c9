/**
 * A learner's copy of a file can outlive the code around it. This tells when one no longer fits, so
 * that the learner gets a way forward and not an error about a missing module.
 */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ROOT } from "../kit/folders.ts";
import type { Lesson } from "./lessons.ts";

const FUNCTION = /^(?:export )?(?:async )?function\*? (\w+)|^export (?:const|class) (\w+)/gm;
const IMPORT = /^import (?:type )?\{([^}]*)\} from "(\.\.\/[^"]*\bsrc\/[^"]+)"/gm;

/** Returns why the copy at `path` does not fit today's source, or `undefined` if it does. */
export function misfit(lesson: Lesson, path: string): string | undefined {
  const mine = readFileSync(path, "utf8");
  for (const [, names = "", from = ""] of mine.matchAll(IMPORT)) {
    const file = resolve(dirname(path), from);
    if (!existsSync(file))
      return `it imports ${from.replace(/^(\.\.\/)+/, "")}, which is not there`;
    const theirs = withReexports(file);
    const imported = names.split(",").map((name) => /(?:type )?(\w+)/.exec(name)?.[1]);
    const gone = imported.find((name) => name && !mentions(theirs, name));
    if (gone) return `it imports ${gone}, which has moved`;
  }
  const real = readFileSync(join(ROOT, lesson.file), "utf8");
  const declared = [...real.matchAll(FUNCTION)].map(([, name, other]) => name ?? other ?? "");
  const missing = declared.find((name) => !mentions(mine, name));
  return missing && `it has no ${missing}`;
}

/** A file's text, and that of each file whose exports it passes on. */
function withReexports(file: string): string {
  return readFileSync(file, "utf8").replace(/^export \* from "(.*)";/gm, (_, from) =>
    withReexports(resolve(dirname(file), from)),
  );
}

function mentions(source: string, name: string): boolean {
  return new RegExp(`\\b${name}\\b`).test(source);
}
