/**
 * The Markdown files are written for a checkout, where a link leads to a file. This copies them for
 * VitePress, with each link changed to the page that shows that file. A link to nothing throws.
 */
import { cpSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { filesIn, isPage, readLf } from "../course/files.ts";
import { ROOT } from "../kit/folders.ts";
import { buildPage } from "../playground/build.ts";
import { ANNOTATED, addressOf, contents, twinOf } from "./contents.ts";
import { lessonOf, sourceIndex, sourcePage } from "./source-pages.ts";

export const BOOK = join(ROOT, "lessons", "book");
const PAGES = join(BOOK, ".pages");

/** A fenced block, or else the target of a link. */
const LINK = /^```.*?^```$|(?<=\]\()(?![a-z]+:|#|\/)([^)#\s]+)/gms;

export async function stage(): Promise<void> {
  rmSync(PAGES, { recursive: true, force: true });
  const sources = new Set(ANNOTATED.flatMap((folder) => filesIn(folder)).concat("src/harness.ts"));
  const annotated = [...sources];
  for (const page of ["README.md", ...filesIn("lessons").filter(isPage)]) {
    const text = withTwin(page, readLf(page)) + sourcesOf(page, annotated);
    const linked = text.replace(LINK, (block, target?: string) =>
      target ? linkFrom(page, target, sources) : block,
    );
    write(addressOf(page), linked);
  }
  for (const file of sources) write(addressOf(file), sourcePage(file, sources));
  write("/source/index.md", sourceIndex(annotated));
  write("/contents.json", JSON.stringify(contents()));
  await buildPage(join(PAGES, "public", "playground.html"));
}

/** Copies a picture, and adds any other file that is no page to `sources`. */
function linkFrom(page: string, target: string, sources: Set<string>): string {
  const file = posix.join(posix.dirname(page), target);
  if (!existsSync(join(ROOT, file))) throw new Error(`${page} links to ${target}, which is gone.`);
  if (statSync(join(ROOT, file)).isDirectory()) return "/source/index.md";
  if (/\.(png|svg)$/.test(file)) {
    cpSync(join(ROOT, file), join(PAGES, file));
    return `./${posix.relative(posix.dirname(addressOf(page)), `/${file}`)}`;
  }
  if (!isPage(file)) sources.add(file);
  return addressOf(file);
}

/** Puts a link to the same page in the other language below the title. */
function withTwin(page: string, text: string): string {
  const twin = twinOf(page);
  if (!twin) return text;
  const label = twin.startsWith("lessons/zh/") ? "中文" : "English";
  return text.replace(/^# .*/m, (title) => `${title}\n\n[${label}](${addressOf(twin)}){.twin}`);
}

/** The way from a lesson to the files that name it. */
function sourcesOf(page: string, files: readonly string[]): string {
  const isChinese = page.startsWith("lessons/zh/");
  const lesson = isChinese ? twinOf(page) : page;
  const own = files.filter((file) => lessonOf(file) === lesson);
  if (own.length === 0) return "";
  const links = own.map((file) => `[\`${file}\`](${addressOf(file)})`).join(" · ");
  return `\n::: info ${isChinese ? "本课的源码" : "This lesson's source"}\n${links}\n:::\n`;
}

function write(address: string, text: string): void {
  const path = join(PAGES, address);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
