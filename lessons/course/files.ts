/** The checkout's files, by their paths from its top, and the same on every system. */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "../kit/folders.ts";

/** Git on Windows ends lines with CRLF. */
export function readLf(file: string): string {
  return readFileSync(resolve(ROOT, file), "utf8").replaceAll("\r\n", "\n");
}

/** In order. It leaves out what is hidden or installed, and a learner's own work. */
export function filesIn(folder: string): string[] {
  const entries = readdirSync(join(ROOT, folder), { withFileTypes: true });
  const files = entries.flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (/\/(\..*|node_modules)$|^lessons\/work$/.test(path)) return [];
    return entry.isDirectory() ? filesIn(path) : [path];
  });
  return files.sort();
}

/** Some Markdown files are data that a lesson's program reads. */
export function isPage(file: string): boolean {
  return file.endsWith(".md") && !/^lessons\/kit\/(rules|skills)\//.test(file);
}
