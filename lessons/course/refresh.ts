/** `npm run pages`: rewrites the generated blocks of every page, or of those whose path holds an argument. */
import { readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { loadLessons } from "./lessons.ts";
import { allPages, refreshed } from "./pages.ts";

const lessons = await loadLessons();
const wanted = process.argv.slice(2);
for (const page of allPages()) {
  if (wanted.length > 0 && !wanted.some((part) => page.includes(part))) continue;
  const text = await refreshed(page, lessons);
  if (text === readFileSync(page, "utf8")) continue;
  writeFileSync(page, text);
  console.log(`Refreshed ${relative(process.cwd(), page)}`);
}
