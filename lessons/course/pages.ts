/**
 * Keeps pages true. A comment above a fenced block says where its content comes from, and this
 * works the content out afresh: `npm run check -- pages` writes it, and a test compares it.
 *
 *   <!-- excerpt FILE NAME… -->      declarations from a source file
 *   <!-- merged NAME… -->            interfaces of the core, with what each part adds to them
 *   <!-- source FILE -->             a whole source file
 *   <!-- change -->                  how this lesson's main.ts differs from the last, or from the
 *                                    interlude that it names
 *   <!-- parts -->                   the same, for its list of parts alone
 *   <!-- transcript N ARGUMENTS -->  the block's "> " lines, typed into lesson N, an interlude, or a
 *                                    program beside the page
 *   <!-- session FOLDER FLAGS -->    the same, typed into Bridle on a terminal, in a copy of FOLDER
 *                                    ("-" for none). Write a new answer to a question as "> y".
 *   <!-- kernel FOLDER FLAGS -->     the same, typed into the kernel's own REPL
 *   <!-- file NAME -->               a file for the "output" blocks below it
 *   <!-- output COMMAND -->          what a program or "bridle …" prints, among those files
 *   <!-- settings -->                settings, which must be valid
 *   <!-- help -->                    the output of --help
 */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { usage } from "../../src/cli/commands/help.ts";
import { sandboxProblem } from "../../src/platform/sandbox.ts";
import { ROOT } from "../kit/folders.ts";
import { checkSettingsExample, outputOf } from "./examples.ts";
import { filesIn, isPage } from "./files.ts";
import type { Lesson } from "./lessons.ts";
import { merged } from "./merged.ts";
import { transcribeSession } from "./session.ts";
import { change, excerpt } from "./source.ts";
import { inputsOf, transcribe } from "./transcript.ts";

export const BLOCK = /^(<!-- (\w+) ?([^\n]*?) -->\n```\w*\n)(.*?)^```$/gms;

/** A page spends much of its time waiting, for a timeout or for the demo's pace. */
export const PAGES_AT_ONCE = 4;

/** The English pages, except the stages of part one, which `stages/pages.ts` keeps. */
export function allPages(): string[] {
  const isOurs = (file: string): boolean => !/^lessons\/(zh\/|from-scratch\/[1-8])/.test(file);
  const pages = ["README.md", ...filesIn("lessons").filter(isPage).filter(isOurs)];
  return pages.map((file) => join(ROOT, file));
}

/** The page as it should be. */
export async function refreshed(page: string, lessons: readonly Lesson[]): Promise<string> {
  const text = readFileSync(page, "utf8");
  const contents: string[] = [];
  const files = new Map<string, string>();
  for (const [, , kind = "", words = "", old = ""] of text.matchAll(BLOCK)) {
    if (kind === "file") files.set(words, old);
    if (kind === "settings") await checkSettingsExample(old);
    const isExample = kind === "file" || kind === "settings";
    const making = kind === "output" ? outputOf(words.split(" "), files) : undefined;
    const fresh = isExample
      ? old
      : `${await (making ?? contentOf(kind, words.split(" "), old, page, lessons))}\n`;
    contents.push(timeless(fresh) === timeless(old) ? old : fresh);
  }
  return text.replace(BLOCK, (_, opening) => `${opening}${contents.shift()}\`\`\``);
}

async function contentOf(
  kind: string,
  [first = "", ...rest]: string[],
  old: string,
  page: string,
  lessons: readonly Lesson[],
): Promise<string> {
  const index = lessons.findIndex((lesson) => lesson.page === page);
  const [before, lesson, numbered] = [
    lessons[index - 1],
    lessons[index],
    lessons[Number(first) - 1],
  ];
  if (kind === "excerpt") return rest.map((name) => excerpt(first, name)).join("\n\n");
  if (kind === "source") return readFileSync(join(ROOT, first), "utf8").trimEnd();
  const interlude = first.startsWith("interlude-") && join(ROOT, "lessons", first, "main.ts");
  if ((kind === "change" || kind === "parts") && before && lesson)
    return change({ main: interlude || before.main }, lesson, kind);
  if (kind === "transcript" && interlude) return transcribe([interlude, ...rest], inputsOf(old));
  if (kind === "transcript" && first.endsWith(".ts"))
    return transcribe([join(page, "..", first)], inputsOf(old));
  if (kind === "transcript" && numbered && !canShow(numbered)) return old.trimEnd();
  if (kind === "transcript" && numbered) return transcribe([numbered.main, ...rest], inputsOf(old));
  if (kind === "session") return transcribeSession("src/main.ts", first, rest, old);
  if (kind === "kernel") return transcribeSession("src/kernel/main.ts", first, rest, old);
  if (kind === "help") return usage();
  if (kind === "merged") return [first, ...rest].map(merged).join("\n\n");
  throw new Error(`${page}: "${kind} ${first}" is no kind of block.`);
}

/** Without a sandbox, a transcript that needs one is left as it is. CI sets `REQUIRE_SANDBOX`. */
function canShow({ needsSandbox }: Lesson): boolean {
  return !needsSandbox || Boolean(process.env.REQUIRE_SANDBOX) || sandboxProblem() === undefined;
}

/** Times, durations, ids and hashes differ from run to run. */
function timeless(text: string): string {
  return text.replace(
    /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|in \d+ m?s\b|[\da-f]{16,}\b|"at":\d+|"callId":"\w+/g,
    "…",
  );
}
