import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { chooseLanguage, EDITIONS } from "../../lessons/playground/words/index.ts";

/** Each has a number of its own, so a text that drops one is noticed. A list can stand for any. */
const ARGUMENTS = [[701], [702], [703]];
const WITHOUT_CHINESE = ["language", "chat.harness"];

/** Every text under `value`, by its path. A function gives the text that it makes. */
function textsOf(value: unknown, path: readonly string[] = []): [string, string][] {
  if (typeof value === "string") return [[path.join("."), value]];
  if (typeof value === "function") return textsOf(value(...ARGUMENTS), path);
  return Object.entries(Object(value)).flatMap(([key, each]) => textsOf(each, [...path, key]));
}

const english = new Map(textsOf(EDITIONS.en));
const chinese = new Map(textsOf(EDITIONS.zh));

test("every text has a Chinese twin", () => {
  assert.deepEqual([...chinese.keys()].sort(), [...english.keys()].sort());
  for (const [path, text] of chinese) {
    if (!WITHOUT_CHINESE.includes(path)) assert.match(text, /\p{Script=Han}/u, path);
  }
});

test("a twin has the same numbers, code and names from the code", () => {
  const fixed = (text = ""): string[] => (text.match(/`.+?`|\d+|[a-z]+_[a-z]+/g) ?? []).sort();
  for (const [path, text] of english) assert.deepEqual(fixed(chinese.get(path)), fixed(text), path);
});

test("page.html has no word of its own but the name Bridle", () => {
  const page = readFileSync(
    new URL("../../lessons/playground/view/page.html", import.meta.url),
    "utf8",
  );
  assert.doesNotMatch(page.replace(/<[^>]*>|Bridle/g, ""), /\p{L}/u);
  assert.doesNotMatch(page, /\s(aria-label|title|placeholder|alt)=/);
});

test("the first wish that names an edition decides, and English is the default", () => {
  assert.equal(chooseLanguage(["en", "zh"]), "en");
  assert.equal(chooseLanguage([null, undefined, "fr", "ZH-Hans-CN", "en"]), "zh");
  assert.equal(chooseLanguage(["", "constructor", ["zh"], 7]), "en");
});
