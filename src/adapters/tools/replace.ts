/**
 * Replaces text in a file's bytes and touches no other byte. Decoding a file and encoding it again
 * loses whatever the decoder did not understand, so here the file is never decoded: what is looked
 * for is encoded instead.
 */
import { isUtf8 } from "node:buffer";
import type { Mask } from "../../governance/secrets/private-keys.ts";
import { ToolFailure } from "../../kernel/outcome.ts";
import { decode, encodingOf } from "../../platform/text.ts";
import { binaryFile, refuseLarge } from "./files.ts";
import { nearestLine } from "./nearest-line.ts";

export interface Edit {
  readonly path: string;
  readonly old: string;
  readonly new: string;
  readonly all?: boolean;
}

/** A file as a string with one character for each of its units, and the ways in and out of that. */
interface View {
  readonly text: string;
  readonly isLegacy?: boolean;
  encode(text: string): string;
  bytes(text: string): Buffer;
}

/** In Shift JIS, GBK, GB 18030 and Big5, such a pair of bytes can belong to one character. */
const DOUBLE_BYTE = /^[\x81-\xfe][0-9@-~]/;

/** Throws `ToolFailure` unless `old` is there once, or `all` is set. A hint needs `mask`. */
export function replaceIn(
  bytes: Buffer,
  edit: Edit,
  mask?: Mask,
): { bytes: Buffer; count: number } {
  const view = viewOf(bytes, edit);
  const spans = find(view.text, view.encode(edit.old).replaceAll("\r\n", "\n"), edit.all);
  if (spans.length === 0) {
    const hint = mask ? nearestLine(decode(bytes), edit.old, mask) : "";
    throw new ToolFailure("no_match", `"old" is not in ${edit.path}.${hint}`);
  }
  if (view.isLegacy && spans.some(([at]) => DOUBLE_BYTE.test(view.text.slice(at - 1, at + 1)))) {
    const problem = `${edit.path} is not UTF-8, and "old" may begin in the middle of a character.`;
    throw new ToolFailure(
      "encoding",
      `${problem} Begin it elsewhere, or convert the file to UTF-8.`,
    );
  }
  if (spans.length > 1 && !edit.all) {
    const advice = 'Add the lines around it to "old", or set "all": true.';
    throw new ToolFailure("ambiguous", `"old" is in ${edit.path} ${spans.length} times. ${advice}`);
  }

  const replacement = view.encode(edit.new);
  const unitBytes = bytes.length / view.text.length;
  let result = "";
  let done = 0;
  let newline = -1;
  for (const [start, end] of spans) {
    // New lines end as the first line of the match does, or in a last line as the one before it.
    if (newline < start) newline = nextNewline(view.text, start);
    const ending = newline < view.text.length ? newline : view.text.lastIndexOf("\n", start);
    const isCrlf = view.text[ending - 1] === "\r";
    result += view.text.slice(done, start);
    result += isCrlf ? replacement.replace(/\r?\n/g, "\r\n") : replacement;
    done = end;
    refuseLarge("The result", (result.length + view.text.length - done) * unitBytes);
  }
  return { bytes: view.bytes(result + view.text.slice(done)), count: spans.length };
}

function nextNewline(text: string, from: number): number {
  const at = text.indexOf("\n", from);
  return at < 0 ? Infinity : at;
}

/** Where `wanted` stands in `text`, each of its LFs matching an LF or a CRLF. */
function find(text: string, wanted: string, all = false): [start: number, end: number][] {
  const plain = text.replaceAll("\r\n", "\n");
  let inPlain = 0;
  let inText = 0;
  const original = (position: number): number => {
    for (; inPlain < position; inPlain++) inText += text.startsWith("\r\n", inText) ? 2 : 1;
    return inText;
  };
  const spans: [number, number][] = [];
  // "aa" is in "aaa" in two ways, which is ambiguous unless all are to be replaced.
  const stride = all ? wanted.length : 1;
  for (let at = plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + stride)) {
    spans.push([original(at), original(at + wanted.length)]);
  }
  return spans;
}

function viewOf(bytes: Buffer, edit: Edit): View {
  const encoding = encodingOf(bytes);
  if (!encoding || (encoding !== "utf-8" && bytes.length % 2 !== 0)) {
    throw binaryFile(edit.path, bytes.length);
  }
  if (encoding !== "utf-8") {
    const order = (units: Buffer): Buffer => (encoding === "utf-16be" ? units.swap16() : units);
    const text = order(Buffer.from(bytes)).toString("utf16le");
    return {
      text,
      encode: (same) => same,
      bytes: (result) => order(Buffer.from(result, "utf16le")),
    };
  }
  const isLegacy = !isUtf8(bytes);
  if (isLegacy && /[^\0-~]/.test(edit.old + edit.new)) {
    const problem = `${edit.path} is in an unknown legacy encoding, so only ASCII can be edited in it.`;
    throw new ToolFailure("encoding", `${problem} Convert it to UTF-8 first.`);
  }
  return {
    text: bytes.toString("latin1"),
    isLegacy,
    encode: (text) => Buffer.from(text).toString("latin1"),
    bytes: (text) => Buffer.from(text, "latin1"),
  };
}
