/**
 * `read_file` hides a file's encoding, its BOM and its line endings, so a model cannot write them
 * back. The new content takes them from the file that it replaces.
 */
import { ToolFailure } from "../../kernel/outcome.ts";
import { encodingOf, isText } from "../../platform/text.ts";

const BOM = "\uFEFF";

/** The last line gets its ending back only if the file `wasRead`. */
export function rewrite(path: string, before: Buffer, content: string, wasRead = false): Buffer {
  // Half of a surrogate pair is written as a replacement character too.
  if (/[\uFFFD\p{Cs}]/u.test(content) && !isText(before)) {
    const problem = `${path} is not UTF-8, and this would write replacement characters over it.`;
    throw new ToolFailure("encoding", `${problem} Use edit_file, or convert it to UTF-8 first.`);
  }
  const encoding = encodingOf(before);
  if (!encoding) return Buffer.from(content);
  const old = new TextDecoder(encoding, { ignoreBOM: true }).decode(before);
  const bom = old.startsWith(BOM) ? BOM : "";
  const body = bom && content.startsWith(BOM) ? content.slice(1) : content;
  const text =
    bom + withEndings(old.slice(bom.length), wasRead ? body + hiddenEnd(old, body) : body);
  if (encoding === "utf-8") return Buffer.from(text);
  const units = Buffer.from(text, "utf16le");
  return encoding === "utf-16be" ? units.swap16() : units;
}

/** A page lacks the file's last line ending. This returns it if `text` ends as the page did. */
function hiddenEnd(old: string, text: string): string {
  if (text === "" || !/[\r\n]$/.test(old)) return "";
  if (!/[\r\n]$/.test(text)) return old.slice(-1);
  const endings = (each: string): number => each.slice(each.trimEnd().length).split("\n").length;
  return endings(text) === endings(old) - 1 ? "\n" : "";
}

/** A line that was there keeps its own ending. A new line takes the more common one. */
function withEndings(old: string, text: string): string {
  if (!old.includes("\r\n")) return text;
  const lines = old.split("\n").slice(0, -1);
  const usual = lines.filter((line) => line.endsWith("\r")).length * 2 >= lines.length ? "\r" : "";
  const former = new Map<string, string[]>();
  for (const line of lines.reverse()) {
    const shown = line.replace(/\r$/, "");
    if (!former.get(shown)?.push(line)) former.set(shown, [line]);
  }
  const ended = (line: string): string =>
    former.get(line)?.pop() ?? (line.endsWith("\r") ? line : line + usual);
  return text
    .split("\n")
    .map((line, index, all) => (index < all.length - 1 ? ended(line) : line))
    .join("\n");
}
