/**
 * Keeps pages true. A comment above a fenced block says where its content comes from, and this
 * works the content out afresh: `npm run pages` writes it, and a test compares it.
 *
 *   <!-- excerpt FILE NAME… -->      declarations from a source file
 *   <!-- change -->                  how this lesson's main.ts differs from the last
 *   <!-- transcript N ARGUMENTS -->  the block's "> " lines, typed into lesson N
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../kit/folders.ts";
import type { Lesson } from "./lessons.ts";
import { change, excerpt } from "./source.ts";
import { inputsOf, transcribe } from "./transcript.ts";

export const BLOCK = /^(<!-- (\w+) ?([^\n]*?) -->\n```\w*\n)(.*?)^```$/gms;

export function allPages(): string[] {
  const names = readdirSync(join(ROOT, "lessons"), { recursive: true, encoding: "utf8" });
  const pages = names.filter(
    (name) => /README\.md$|^reference\/.*\.md$/.test(name) && !name.startsWith("work/"),
  );
  return [join(ROOT, "README.md"), ...pages.sort().map((name) => join(ROOT, "lessons", name))];
}

/** The page as it should be. */
export async function refreshed(page: string, lessons: readonly Lesson[]): Promise<string> {
  const text = readFileSync(page, "utf8");
  const contents: string[] = [];
  for (const [, , kind = "", words = "", old = ""] of text.matchAll(BLOCK)) {
    const fresh = `${await contentOf(kind, words.split(" "), old, page, lessons)}\n`;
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
  if (kind === "change" && before && lesson) return change(before, lesson);
  if (kind === "transcript" && numbered) return transcribe([numbered.main, ...rest], inputsOf(old));
  throw new Error(`${page}: "${kind} ${first}" is no kind of block.`);
}

/** Times, durations and hashes differ from run to run. */
function timeless(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|in \d+ m?s\b|[\da-f]{16}\b/g, "…");
}
