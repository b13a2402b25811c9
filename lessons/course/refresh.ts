/** `npm run check -- pages`: rewrites the generated blocks of every page, or of those whose path holds an argument. */
import { readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { messageOf } from "../../src/kernel/outcome.ts";
import { ROOT } from "../kit/folders.ts";
import { loadLessons } from "./lessons.ts";
import { allPages, PAGES_AT_ONCE, refreshed } from "./pages.ts";

const lessons = await loadLessons();
const wanted = process.argv.slice(2);
const left = allPages().filter(
  (page) => wanted.length === 0 || wanted.some((part) => relative(ROOT, page).includes(part)),
);
if (left.length === 0) {
  console.error(`No page has ${wanted.join(" or ")} in its path.`);
  process.exit(1);
}
await Promise.all(Array.from({ length: PAGES_AT_ONCE }, takePages));

/** A page that fails is reported, and the others are still refreshed. */
async function takePages(): Promise<void> {
  for (let page = left.shift(); page; page = left.shift()) {
    try {
      const text = await refreshed(page, lessons);
      if (text === readFileSync(page, "utf8")) continue;
      writeFileSync(page, text);
      console.log(`Refreshed ${relative(ROOT, page)}`);
    } catch (error) {
      console.error(`${relative(ROOT, page)} was not refreshed: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}
