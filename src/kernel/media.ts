/**
 * Pictures, in a prompt or a result. A provider refuses a whole request for one bad picture.
 * Lesson 2.
 */
import type { Media } from "./outcome.ts";

/** What every provider takes. The length is of the base64 text. */
const TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const LONGEST_DATA = 5_000_000;
const MAX_PICTURES = 20;

/** How each type's bytes begin, in base64. */
const SIGNATURES = {
  "image/png": /^iVBORw0KGg/,
  "image/jpeg": /^\/9j\//,
  "image/gif": /^R0lGOD/,
  "image/webp": /^UklGR.{7}RUJQ/,
  "image/tiff": /^(SUkqA|TU0AK)/,
  "image/heif": /^AAAA.GZ0eX/,
  "image/svg+xml": /^PHN2Z/,
  "application/pdf": /^JVBERi/,
};

/** A copy, with the type that its bytes show. A stated type often comes from a file's name. */
export function picture({ mimeType, data }: Media): Media {
  const shown = Object.entries(SIGNATURES).find(([, signature]) => signature.test(data));
  return { mimeType: shown?.[0] ?? mimeType, data };
}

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
