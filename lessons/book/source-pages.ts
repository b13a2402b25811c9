/** The Markdown of a source file's page. `annotate.ts` lays out the block of code in it. */
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { readLf } from "../course/files.ts";
import { ROOT } from "../kit/folders.ts";
import { addressOf, titleOf } from "./contents.ts";

const LESSONS = readdirSync(join(ROOT, "lessons")).filter((name) => /^\d\d-/.test(name));

export function sourcePage(file: string, withPages: ReadonlySet<string>): string {
  const text = readLf(file);
  const imports = [...text.matchAll(/"(\.\.?\/[^"]+)"/g)].flatMap(([, path = ""]) => {
    const target = posix.join(posix.dirname(file), path);
    const href = posix.relative(posix.dirname(addressOf(file)), addressOf(target));
    return withPages.has(target) ? [[path, href.replace(/\.md$/, ".html")]] : [];
  });
  const lesson = lessonOf(file) ?? lessonOf(partOf(file));
  const kind = /\.(ts|mjs)$/.test(file) ? "annotated" : "text";
  return [
    "---\npageClass: source\naside: false\n---",
    `# ${file}`,
    lesson ? `Its lesson: [${titleOf(lesson)}](${addressOf(lesson)}){.lesson}` : "",
    `~~~~~~${kind} ${encodeURIComponent(JSON.stringify(imports))}\n${text}~~~~~~\n`,
  ].join("\n\n");
}

/** The page of the lesson that a file's opening comment names. */
export function lessonOf(file: string): string | undefined {
  const name = LESSONS[Number(/\bLesson (\d+)\./.exec(openingOf(file))?.[1]) - 1];
  return name && `lessons/${name}/README.md`;
}

function partOf(file: string): string {
  return file.replace(/^(src\/governance\/[^/]+)\/.*/, "$1/index.ts");
}

export function sourceIndex(files: readonly string[]): string {
  const list = (kind: RegExp): string =>
    files
      .filter((file) => kind.test(file))
      .map((file) => `- [\`${file.slice("src/".length)}\`](${addressOf(file)})`)
      .join("\n");
  return [
    "# The annotated source",
    "Each page is one file, with its comments beside its code. An import leads to that file's page.",
    `Start at [the pipeline](${addressOf("src/kernel/call/pipeline.ts")}), or at [the list of parts](${addressOf("src/harness.ts")}).`,
    `## The kernel\n\n${list(/^src\/kernel\//)}`,
    `## The parts\n\n${list(/^src\/governance\/.*\/index\.ts$/)}\n`,
  ].join("\n\n");
}

function openingOf(file: string): string {
  return /^\/\*\*.*?\*\//s.exec(readLf(file))?.[0] ?? "";
}
