/** `npm run check -- translated PAGE…`: records that these pages and their twins say the same. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../kit/folders.ts";
import { HASHES, hashesOf, originalOf, originals, recordedHashes } from "./translations.ts";

const all = originals();
const pages = process.argv.slice(2).map(originalOf);
const unknown = pages.find((page) => !all.includes(page));
if (pages.length === 0 || unknown) {
  const problem = unknown ? `${unknown} is no page of the course.` : "Name the pages to record.";
  console.error(`${problem} For example: npm run check -- translated lessons/04-gate/README.md`);
  process.exit(2);
}
const before = recordedHashes();
const hashes = all.map((page) => [page, pages.includes(page) ? hashesOf(page) : before[page]]);
writeFileSync(join(ROOT, HASHES), `${JSON.stringify(Object.fromEntries(hashes), null, 2)}\n`);
for (const page of pages) console.log(`Recorded ${page}`);
