/** `npm run check -- pages`: rewrites the generated blocks of every page, or of those whose path holds an argument. */
import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf } from "../../src/kernel/outcome.ts";
import { ROOT } from "../kit/folders.ts";
import { readLf } from "./files.ts";
import { loadLessons } from "./lessons.ts";
import { allPages, PAGES_AT_ONCE, refreshed } from "./pages.ts";
import { chineseOf, originals, withBlocksOf } from "./translations.ts";

const lessons = await loadLessons();
const parts = process.argv.slice(2);
const isWanted = (page: string): boolean =>
  parts.length === 0 || parts.some((part) => page.includes(part));
const left = allPages()
  .map((path) => relative(ROOT, path))
  .filter(isWanted);
const translated = originals().filter((page) => isWanted(page) || isWanted(chineseOf(page)));
if (left.length + translated.length === 0) {
  console.error(`No page has ${parts.join(" or ")} in its path.`);
  process.exit(1);
}
await Promise.all(Array.from({ length: PAGES_AT_ONCE }, takePages));
for (const page of translated) {
  const twin = chineseOf(page);
  await rewrite(twin, async () => withBlocksOf(readLf(page), readLf(twin)));
}

async function takePages(): Promise<void> {
  for (let page = left.shift(); page; page = left.shift()) {
    const path = join(ROOT, page);
    await rewrite(page, () => refreshed(path, lessons));
  }
}

/** A page that fails is reported, and the others are still refreshed. */
async function rewrite(page: string, fresh: () => Promise<string>): Promise<void> {
  try {
    const text = await fresh();
    if (text === readLf(page)) return;
    writeFileSync(join(ROOT, page), text);
    console.log(`Refreshed ${page}`);
  } catch (error) {
    console.error(`${page} was not refreshed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
