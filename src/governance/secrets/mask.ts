/**
 * A mask knows the values that it is given and the shapes of common keys. It does not find a secret
 * that has been encoded, say in base64. A shape covers one word at most, so that text dressed up as
 * a key cannot hide a command.
 */

import { literally } from "../../schema/values.ts";
import { keyMask, MASK, type Mask, maskKeyTails } from "./private-keys.ts";

/** Masking a short value, such as "true" or "admin", would garble ordinary text. */
const SHORTEST_SECRET = 8;

const SHAPES = [
  /(?<![\w-](?<!\\[nt]))(?:sk|xai|csk|xox[abprs])-(?=[a-z-]{0,60}[A-Z\d])[\w-]{20,}/,
  /(?:gh[pousr]|gsk|npm|sk_live)_[A-Za-z\d]{20,}|github_pat_[A-Za-z\d]{20}\w*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35}/,
];
/** The password in a URL. It holds nothing that a shell or a template would act on. */
const URL_PASSWORD = /(:\/\/[\w%.~+-]{0,200}:)(?!%s@)[\w%.~!*+=,^-]{1,500}(?=@[\w[])/g;

/** `secrets` may be a function that returns them. It returns a new list when they have changed. */
export function createMask(secrets: readonly string[] | (() => readonly string[]) = []): Mask {
  let known: readonly string[] | undefined;
  let pattern = /$^/;
  return (text) => {
    if (text.length < SHORTEST_SECRET) return text;
    const now = typeof secrets === "function" ? secrets() : secrets;
    if (now !== known) [known, pattern] = [now, patternFor(now)];
    const masked = maskKeyTails(keyMask()(text)).replace(pattern, MASK);
    return masked.includes("://") ? masked.replace(URL_PASSWORD, `$1${MASK}`) : masked;
  };
}

function patternFor(secrets: readonly string[]): RegExp {
  const spellings = secrets
    // Arguments are JSON text, in which a secret is spelt with escapes. A search shows one line.
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), ...longLines(secret)])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  const sources = [...new Set(spellings)].map(literally);
  return new RegExp([...sources, ...SHAPES.map((shape) => shape.source)].join("|"), "g");
}

function longLines(secret: string): string[] {
  return secret.match(/^\S{20,}$/gm) ?? [];
}
