/**
 * Keeps secrets out of what a model reads and a log holds. It knows the values that it is given
 * and the shapes of common keys. It does not find a secret that has been encoded, say in base64.
 */

import { literally } from "./permissions/wildcard.ts";

export const MASK = "[masked]";
/** Masking a short value, such as "true" or "admin", would garble ordinary text. */
const SHORTEST_SECRET = 8;

const SHAPES = [
  /(?<![\w-](?<!\\[nt]))(?:sk|xai|csk|xox[abprs])-(?=[a-z-]{0,60}[A-Z\d])[\w-]{20,}/,
  /(?:gh[pousr]|github_pat|gsk|npm|sk_live)_[A-Za-z\d]{20}\w*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35}/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\[nr]){1,9}[\w+/=]{20}[\w+/=\s\\]*/,
];

export function createMask(secrets: readonly string[] = []): (text: string) => string {
  const known = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    // Arguments are JSON text, in which a secret is spelt with escapes.
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .map(literally);
  const pattern = new RegExp([...known, ...SHAPES.map((shape) => shape.source)].join("|"), "g");
  return (text) => (text.length < SHORTEST_SECRET ? text : text.replace(pattern, MASK));
}
