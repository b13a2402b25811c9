/**
 * A private key spans many lines, and a page or a search shows only some of them. So each line is
 * masked by itself, and whatever stands between the lines stays in view.
 */

export type Mask = (text: string) => string;

export const MASK = "[masked]";

const EDGE = /-----(BEGIN|END) [A-Z ]{0,20}PRIVATE KEY/;
/** An edge, or a word of base64. A leading "+" belongs to a diff, and the "n" of "\n" to JSON. */
const KEY_PIECE =
  /(-----(?:BEGIN|END) [A-Z ]{0,20}PRIVATE KEY|(?<!\\)[A-Za-z\d/](?:[A-Za-z\d+/]|\\\/){1,20000}=*)/;
/** A key's lines have 64 characters or more, but for the last. Ordinary words are far shorter. */
const FULL_LINE = 40;
/** Between two lines of a key there is room for headers, or for a file's name, and no more. */
const LONGEST_GAP = 200;
const LINE_BREAK = /^(?:\\+[nr]|[\s\d"',+:#-])*$/;
const LINE_END = /^(?:\\+[nr]|["'\r\n…]| -----|$)/;

/** Masks each line of a private key. It remembers its place, so it can be fed a line at a time. */
export function keyMask(): Mask {
  /** The text since the last line of the key. Outside a key it is `undefined`. */
  let gap: string | undefined;
  function maskPiece(piece: string, index: number, pieces: string[]): string {
    const edge = EDGE.exec(piece)?.[1];
    if (edge) gap = edge === "BEGIN" ? piece : undefined;
    if (edge || gap === undefined) return piece;
    // `split` puts what the pattern matched at the odd places.
    const isRandom = index % 2 === 1 && /[A-Z=]/.test(piece);
    const isLast = LINE_BREAK.test(gap) && LINE_END.test(pieces[index + 1] ?? "");
    if (isRandom && (piece.length >= FULL_LINE || isLast)) {
      gap = piece.length >= FULL_LINE ? "" : undefined;
      return MASK;
    }
    gap = gap.length + piece.length > LONGEST_GAP ? undefined : gap + piece;
    return piece;
  }
  return (text) =>
    gap === undefined && !EDGE.test(text) ? text : text.split(KEY_PIECE).map(maskPiece).join("");
}

const BEFORE_END = /(?=-{5,6}END [A-Z ]{0,20}PRIVATE KEY)/;
const KEY_LINE = /[A-Za-z\d/][A-Za-z\d+/]{39,76}=*/g;
/** In characters: about the size of the largest keys in use. */
const LONGEST_KEY = 6_400;

/** Masks the full lines of a key whose first line is missing, as in the output of `tail`. */
export function maskKeyTails(text: string): string {
  if (!EDGE.test(text)) return text;
  const parts = text.split(BEFORE_END);
  return [...parts.slice(0, -1).map(maskTail), parts.at(-1)].join("");
}

/** It looks back from the end. Looking ahead from each word would take seconds on a long text. */
function maskTail(text: string): string {
  const first = Math.max(text.length - LONGEST_KEY, 0);
  let start = text.length;
  while (start > first && /[\w+/=\s]/.test(text.charAt(start - 1))) start--;
  const tail = text.slice(start).replace(KEY_LINE, (line) => (/[A-Z]/.test(line) ? MASK : line));
  return text.slice(0, start) + tail;
}
