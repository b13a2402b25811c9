/**
 * A mask knows the values that it is given and the shapes of common keys. It does not find a secret
 * that has been encoded, say in base64. A shape covers one word at most, so that text dressed up as
 * a key cannot hide a command.
 */

import { literally } from "../../schema/values.ts";
import { keyMask, MASK, type Mask, maskKeyTails } from "./private-keys.ts";

/** Masking a short value, such as "true" or "admin", would garble ordinary text. */
const SHORTEST_SECRET = 8;
/** How much of a cut secret is recognised. No "…" vouches for its end, so that must be longer. */
const SHORTEST = { start: 4, end: 12 };

const SHAPES = [
  /(?<![\w-](?<!\\[nt]))(?:sk|xai|csk|xox[abprs])-(?=[a-z-]{0,60}[A-Z\d])[\w-]{20,}/,
  /(?:gh[pousr]|gsk|npm|sk_live)_[A-Za-z\d]{20,}|github_pat_[A-Za-z\d]{20}\w*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35}/,
  // What is left of one of these before a cut.
  /\b(?:(?:sk|xai|csk|xox.)-|(?:gh.|github_pat|gsk|npm|sk_live)_|A[KS]IA|AIza)[\w-]{4,35}(?=…)/,
];

export function createMask(secrets: readonly string[] = []): Mask {
  const known = secrets
    // Arguments are JSON text, in which a secret is spelt with escapes. A search shows one line.
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), ...longLines(secret)])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    [...known.map(literally), ...SHAPES.map((shape) => shape.source)].join("|"),
    "g",
  );
  // All private keys start and end alike.
  const distinct = [...new Set(known)].filter((secret) => !secret.includes("PRIVATE KEY"));
  return (text) => {
    if (text.length < SHORTEST_SECRET) return text;
    const masked = maskKeyTails(keyMask()(text)).replace(pattern, MASK);
    return distinct.reduce((rest, secret) => maskStarts(maskEnds(rest, secret), secret), masked);
  };
}

function longLines(secret: string): string[] {
  return secret.match(/^\S{20,}$/gm) ?? [];
}

/** Masks the start of a secret where "…" marks a cut, as in a quoted value. */
function maskStarts(text: string, secret: string): string {
  if (!text.includes("…")) return text;
  return text.replace(/[^…]+/g, (part, index) => {
    if (index + part.length === text.length) return part;
    for (let size = Math.min(part.length, secret.length); size >= SHORTEST.start; size--) {
      if (secret.startsWith(part.slice(-size))) return part.slice(0, -size) + MASK;
    }
    return part;
  });
}

/** Masks the end of a secret whose start was cut off, as in the last part of a log. */
function maskEnds(text: string, secret: string): string {
  const parts = text.split(secret.slice(-SHORTEST.end));
  const trimmed = parts.slice(0, -1).map((part) => {
    let size = 0;
    while (size < part.length && part.at(-1 - size) === secret.at(-1 - size - SHORTEST.end)) size++;
    return part.slice(0, part.length - size);
  });
  return [...trimmed, parts.at(-1)].join(MASK);
}
