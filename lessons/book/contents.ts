/** Where each file stands in the book. The order is read from the pages that list the others. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { DefaultTheme } from "vitepress";
import { filesIn, isPage, readLf } from "../course/files.ts";
import { chineseOf, originalOf } from "../course/translations.ts";
import { ROOT } from "../kit/folders.ts";

/** Each file in these has a page. So does any other file that a page links to. */
export const ANNOTATED = ["src/kernel", "src/governance", "src/session", "src/schema"];

const MOVED: Readonly<Record<string, string>> = {
  "README.md": "/about.md",
  "lessons/README.md": "/course.md",
  "lessons/book/index.md": "/index.md",
  "lessons/zh/README.md": "/zh/course.md",
  "lessons/zh/book/index.md": "/zh/index.md",
};

export function addressOf(file: string): string {
  if (!isPage(file)) return `/source/${file.replace(/(^|\/)\.|\.md$/g, "$1")}.md`;
  return MOVED[file] ?? file.replace(/^lessons/, "").replace(/README\.md$/, "index.md");
}

/** The same page in the other language, if there is one. */
export function twinOf(page: string): string | undefined {
  const twin = page.startsWith("lessons/zh/") ? originalOf(page) : chineseOf(page);
  return existsSync(join(ROOT, twin)) ? twin : undefined;
}

type Item = DefaultTheme.SidebarItem;

export function contents(): Record<string, Item[]> {
  const manual = linkedFrom("README.md", "## The manual", /^lessons\/reference\//);
  const source = ANNOTATED.map((folder) => ({
    text: folder,
    collapsed: true,
    items: filesIn(folder).map((file) => ({
      text: posix.relative(folder, file),
      link: addressOf(file),
    })),
  }));
  return {
    "/": course(["Part one", "Part two", "The kernel"], (page) => page),
    "/zh/": course(["第一部分", "第二部分", "内核"], (page) => twinOf(page) ?? page),
    "/reference/": manual.map(itemFor),
    "/source/": [{ text: "src/harness.ts", link: addressOf("src/harness.ts") }, ...source],
  };
}

function course(titles: readonly string[], inLanguage: (page: string) => string): Item[] {
  const item = (page: string): Item => itemFor(inLanguage(page));
  const folder = (name: string): string[] => {
    const pages = filesIn(`lessons/${name}`).filter((file) => /\/\d.*\.md$/.test(file));
    return [`lessons/${name}/README.md`, ...pages];
  };
  const lessons = linkedFrom("lessons/README.md", "### The map", /^lessons\/(\d\d|interlude)-/);
  const groups = [folder("from-scratch"), lessons, folder("kernel")];
  return [
    { items: ["README.md", "lessons/README.md", "lessons/glossary.md"].map(item) },
    ...groups.map((pages, index) => ({
      text: titles[index],
      collapsed: false,
      items: pages.map(item),
    })),
  ];
}

/** The files that `page` links to below a heading, in order. */
function linkedFrom(page: string, heading: string, kind: RegExp): string[] {
  const [, below] = readLf(page).split(`\n${heading}\n`);
  if (below === undefined) throw new Error(`${page} no longer has the heading "${heading}".`);
  const targets = [...below.matchAll(/\]\(([^)#]+)/g)].map(([, target = ""]) => target);
  const files = targets.map((target) => posix.join(posix.dirname(page), target));
  return [...new Set(files.filter((file) => kind.test(file)))];
}

function itemFor(page: string): Item {
  return { text: titleOf(page), link: addressOf(page) };
}

export function titleOf(page: string): string {
  return /^# (.*)/m.exec(readLf(page))?.[1] ?? page;
}
