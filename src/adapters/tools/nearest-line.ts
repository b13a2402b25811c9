/** A model that misremembered a line can correct its edit if it is shown the real one. */
import { keyMask, type Mask } from "../../governance/secrets/private-keys.ts";
import { editDistance } from "../../kernel/suggest.ts";

/** How much of a line is compared, and how many lines, since the distance costs their product. */
const COMPARED = { length: 80, lines: 50 };
/** Enough of a line to correct an edit by. */
const SHOWN_LENGTH = 400;

export function nearestLine(text: string, old: string, mask: Mask): string {
  const lines = keyMask()(text).split(/\r?\n/);
  const present = new Set(lines);
  const wanted = old.split(/\r?\n/).filter((line) => line.trim() !== "");
  const missing = (wanted.find((line) => !present.has(line)) ?? wanted[0] ?? "").trim();
  const letters = lettersOf(missing);
  const sameLetters = letters ? lines.findIndex((line) => lettersOf(line).includes(letters)) : -1;
  const index = sameLetters >= 0 ? sameLetters : byDistance(lines, missing);
  if (!lines[index]?.trim()) return "";
  const shown = around(missing, mask(lines[index]));
  return ` The nearest is line ${index + 1}: ${JSON.stringify(shown)}`;
}

/** Punctuation is what models get wrong most: curly quotes, full-width commas, added spaces. */
function lettersOf(text: string): string {
  return text.normalize("NFKC").replace(/[^\p{L}\p{N}]+/gu, "");
}

function byDistance(lines: readonly string[], missing: string): number {
  const target = missing.slice(0, COMPARED.length);
  const pieces = target.match(/.{1,3}/g) ?? [];
  const [nearest] = lines
    .map((line, index) => ({
      line,
      index,
      shared: pieces.filter((piece) => line.includes(piece)).length,
    }))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, COMPARED.lines)
    .map(({ line, index }) => ({
      index,
      distance: editDistance(target, line.trim().slice(0, COMPARED.length)),
    }))
    .sort((a, b) => a.distance - b.distance);
  return nearest?.index ?? -1;
}

/** In prose a line is often a whole paragraph. This shows the part with the longest of the words. */
function around(missing: string, line: string): string {
  if (line.length <= SHOWN_LENGTH) return line;
  const words = missing.slice(0, SHOWN_LENGTH / 2).match(/[\p{L}\p{N}]+/gu) ?? [];
  const [word = ""] = words.sort((a, b) => b.length - a.length);
  const start = Math.max(line.indexOf(word) - SHOWN_LENGTH / 2, 0);
  const end = start + SHOWN_LENGTH;
  return `${start > 0 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
}
