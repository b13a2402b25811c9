import assert from "node:assert/strict";
import { test } from "node:test";
import { filesIn, readLf } from "../../lessons/course/files.ts";
import {
  chineseOf,
  hashesOf,
  originals,
  recordedHashes,
  withBlocksOf,
} from "../../lessons/course/translations.ts";

const pages = originals();

test("the Chinese edition has each page of the course, and no other", () => {
  const found = filesIn("lessons/zh").filter((file) => file.endsWith(".md"));
  assert.deepEqual(found, pages.map(chineseOf).sort());
});

test("no page has changed without its twin", () => {
  const recorded = recordedHashes();
  const problems = pages.flatMap((page) => {
    const [now, then] = [hashesOf(page), recorded[page]];
    if (now.english === then?.english && now.chinese === then?.chinese) return [];
    const twins = [page, chineseOf(page)];
    const [changed, other] = now.english === then?.english ? twins.reverse() : twins;
    return `${changed} has changed. Make ${other} say the same, and run: npm run check -- translated ${page}`;
  });
  assert.ok(problems.length === 0, problems.join("\n"));
});

test("a Chinese page has the English page's code and transcripts", () => {
  for (const page of pages) {
    const chinese = readLf(chineseOf(page));
    const advice = `${chineseOf(page)} is out of date: npm run check -- pages zh`;
    assert.equal(chinese, withBlocksOf(readLf(page), chinese), advice);
  }
});

test("a Chinese page has the English page's commands, and as many headings", () => {
  const outline = (text) => [
    text.replace(/^```.*?^```/gms, "").match(/^#+ /gm),
    text.match(/^```sh\n.*?^```/gms)?.map((block) => block.replace(/ *#.*/g, "")),
  ];
  for (const page of pages) {
    assert.deepEqual(outline(readLf(chineseOf(page))), outline(readLf(page)), chineseOf(page));
  }
});

test("a block that a translation lacks is named", () => {
  const block = (mark) => `<!-- ${mark} -->\n\`\`\`ts\ncode\n\`\`\`\n`;
  assert.throws(
    () => withBlocksOf(block("one") + block("two"), block("one")),
    /Block 2 is <!-- two --> in English, and none in Chinese/,
  );
});
