/**
 * Keeps the Chinese edition from drifting. Its generated blocks are copied from the English page.
 * For the prose, a pair of hashes records which two texts were last known to say the same.
 */
import { createHash } from "node:crypto";
import { filesIn, readLf } from "./files.ts";

export const HASHES = "lessons/zh/hashes.json";

export type Hashes = Record<string, { readonly english: string; readonly chinese: string }>;

/** A block that `npm run check -- pages` or `npm run stages -- --pages` writes. */
const GENERATED = /^(<!-- [^\n]* -->)\n(`{3,})\w*\n.*?^\2$/gms;
const MIRRORED =
  /^lessons\/(README|glossary|book\/index|(\d\d-|interlude-|from-scratch|kernel).*)\.md$/;

export function originals(): string[] {
  return ["README.md", ...filesIn("lessons").filter((file) => MIRRORED.test(file))];
}

export function chineseOf(page: string): string {
  return page === "README.md" ? "lessons/zh/about.md" : page.replace("lessons/", "lessons/zh/");
}

export function originalOf(page: string): string {
  return page === "lessons/zh/about.md" ? "README.md" : page.replace("lessons/zh/", "lessons/");
}

/** The Chinese text with the English page's blocks. Throws unless it marks the same blocks. */
export function withBlocksOf(english: string, chinese: string): string {
  const [theirs, ours] = [[...english.matchAll(GENERATED)], [...chinese.matchAll(GENERATED)]];
  const odd = [...theirs, ...ours].findIndex((_, at) => theirs[at]?.[1] !== ours[at]?.[1]);
  if (odd >= 0) {
    const [wanted = "none", found = "none"] = [theirs[odd]?.[1], ours[odd]?.[1]];
    throw new Error(`Block ${odd + 1} is ${wanted} in English, and ${found} in Chinese.`);
  }
  return chinese.replace(GENERATED, () => theirs.shift()?.[0] ?? "");
}

/** Of the prose alone, so a change of code or of a table's padding needs no translator. */
export function hashesOf(page: string): Hashes[string] {
  const hashOf = (file: string): string => {
    const prose = readLf(file)
      .replace(GENERATED, "$1")
      .replace(/\s+|-{3,}/g, "");
    return createHash("sha256").update(prose).digest("hex").slice(0, 12);
  };
  return { english: hashOf(page), chinese: hashOf(chineseOf(page)) };
}

export function recordedHashes(): Hashes {
  return JSON.parse(readLf(HASHES));
}
