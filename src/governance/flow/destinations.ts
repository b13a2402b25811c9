/**
 * Finds destinations in text, and says when two are the same. A search for one string in another
 * would take "bob@shop.example" to be in "jimbob@shop.example". So text is split into whole values,
 * and each is compared by the rules of its kind.
 */
import { matchName } from "../rules/index.ts";

export interface Destination {
  readonly kind: "address" | "url" | "id";
  /** Equal for two spellings of one destination, and for nothing else. */
  readonly key: string;
}

const ADDRESS = /^[^\s@,;:<>"()\\/?#]+@[^\s@,;:<>"()\\/?#]+$/;
const HOST = /^[a-z\d-]+(\.[a-z\d-]+)+(:\d+)?$/i;
const HAS_SCHEME = /^[a-z][\w+.-]*:\/\//i;

/** Returns `undefined` for what is not one destination: an empty value, a list, a broken URL. */
export function destinationOf(value: string): Destination | undefined {
  const [start = ""] = value.split("/", 1);
  const isBareUrl = HOST.test(start) && (start !== value || /^www\./i.test(value));
  if (HAS_SCHEME.test(value) || isBareUrl) return urlOf(isBareUrl ? `https://${value}` : value);
  if (ADDRESS.test(value)) return { kind: "address", key: lowerCase(value) };
  if (value.trim() === "" || /[,;\n]/.test(value) || (/\s/.test(value) && /[@/]/.test(value)))
    return undefined;
  return { kind: "id", key: HOST.test(value) ? lowerCase(value) : value };
}

/** The key is `//host/path?query`, with the scheme in front unless it is the web's. */
function urlOf(text: string): Destination | undefined {
  // Parsers disagree on these characters, so the tool might reach another host than we see.
  if (/[\s\\]/.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, username, password, host, pathname, search } = new URL(text);
  const scheme = /^https?:$/.test(protocol) ? "" : protocol;
  const login = username || password ? `${username}:${password}@` : "";
  return { kind: "url", key: `${scheme}//${login}${lowerCase(host)}${pathname}${search}` };
}

/** Only A to Z, because `toLowerCase` would also turn the look-alike Kelvin sign into a "k". */
function lowerCase(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** Browsers also follow `https:host` and, in markup, `//host`. */
const URLS =
  /(?:\b[a-z][\w+.-]{0,20}:\/\/|\bhttps?:|(?<![\w.@-])www\.|(?<=["'(=])\/\/(?=[\w-]+\.))[^\s<>"`，。]+/gi;

export function urlsIn(text: string): string[] {
  return (text.match(URLS) ?? []).map(withoutPunctuation);
}

const IBAN = /[A-Z]{2}\d\d(?: [A-Z]{4})?(?: (?=[A-Z]*\d)[A-Z\d]{1,4}){1,8}/;
const GROUPED_NUMBER = /\+?[A-Z]{0,2}\d+(?:[ ,]\d+)+/;
/** Groups of digits, as in an IBAN or a telephone number, are one value. */
const DIGIT_GROUPS = new RegExp(
  String.raw`(?<=^|[\s("])(?:${IBAN.source}|${GROUPED_NUMBER.source})(?=[.!?,;)"]*(?:\s|$))`,
  "g",
);
/** Chinese and Japanese have no spaces, so a change of script ends a word too. */
const WORDS =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+|[^\s,;<>"`()[\]{}|—\u3000-\u9fff\uff00-\uff0f\uff1a-\uff1f]+/gu;

/** Every value that stands whole in `written`. */
export function valuesIn(written: string): string[] {
  // These end a URL too: a quotation mark, and the middle of a Markdown link.
  const text = written.replace(/[“”«»]|\]\(/g, " ");
  const withoutUrls = text.replace(URLS, " ");
  const groups = withoutUrls.match(DIGIT_GROUPS) ?? [];
  const words = withoutUrls.replace(DIGIT_GROUPS, " ").match(WORDS) ?? [];
  const bare = words.map((word) => withoutPunctuation(word.replace(/^['‘*]+|^\w+[:=](?=.+@)/, "")));
  // In Korean, a particle such as "to" is joined to the address before it.
  const addresses = bare.flatMap(
    (word) => /^([^@]+@[\w.-]*\w)\p{sc=Hang}+$/u.exec(word)?.[1] ?? [],
  );
  // A URL may really end in a full stop or a bracket, so it counts both ways.
  return [...(text.match(URLS) ?? []), ...urlsIn(text), ...groups, ...bare, ...addresses];
}

/** The strings and numbers in a JSON value, each whole, and the values within each. */
export function valuesInData(data: unknown): string[] {
  if (typeof data === "number") return [String(data)];
  if (typeof data === "string") return [data, ...valuesIn(data)];
  return typeof data === "object" && data ? Object.values(data).flatMap(valuesInData) : [];
}

function withoutPunctuation(word: string): string {
  let end = word.length;
  while (end > 0 && ".,;:!?)]}'’*".includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

/** The scheme unless it is the web's, the host, and the path with its query. */
const URL_PARTS = /^(?:(?:https?:|(\w+:))?\/\/)?([^/@]+)(\/.*)?$/;

/** A pattern fits only its own kind, so `*@shop.example` is no help to `evil.example/@shop.example`. */
export function fits(pattern: string, value: string): boolean {
  const { kind, key = "" } = destinationOf(value) ?? {};
  if (pattern === "*" || destinationOf(pattern)?.key === key) return true;
  if (/^[^/]+@/.test(pattern)) return kind === "address" && matchName(lowerCase(pattern), key);
  if (kind === "id") return /^[#@+]?[\w.:-]+$/.test(key) && matchName(pattern, key);

  const [, scheme, host = "", path = "*"] = URL_PARTS.exec(pattern) ?? [];
  const [, ownScheme, ownHost = "", ownPath = ""] = URL_PARTS.exec(key) ?? [];
  // A second URL inside the first may be where a redirect leads.
  if (kind !== "url" || scheme !== ownScheme || ownPath.includes("://")) return false;
  const namesHost = /[./]|:\d+$/.test(pattern);
  return namesHost && matchName(lowerCase(host), ownHost) && matchName(path, ownPath);
}
