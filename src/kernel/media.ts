/** Pictures, in a prompt or a result. A provider refuses a whole request for one bad picture. */
import type { Media } from "./outcome.ts";

/** What every provider takes. The length is of the base64 text. */
const TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const LONGEST_DATA = 5_000_000;
const MAX_PICTURES = 20;

/** Says what is wrong with a picture that would join `count` others, or returns `undefined`. */
export function mediaProblem({ mimeType, data }: Media, count: number): string | undefined {
  if (!TYPES.includes(mimeType)) return `its type must be one of ${TYPES.join(", ")}`;
  if (count >= MAX_PICTURES) return `at most ${MAX_PICTURES} can go together`;
  if (typeof data !== "string" || data === "" || /[^A-Za-z\d+/=]/.test(data)) {
    return 'its data must be base64, without "data:" in front';
  }
  return data.length > LONGEST_DATA ? `it is over ${LONGEST_DATA} characters long` : undefined;
}

/** The line that stands for pictures that a model does not get. */
export function leftOut(media: readonly Media[], why: string): string {
  return `[Left out, ${why}: ${media.map(({ mimeType }) => mimeType).join(", ")}]`;
}
