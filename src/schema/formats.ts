/** The string formats that are worth refusing a call for. Any other format is only a remark. */
import { type Keyword, report } from "./check.ts";
import { quote } from "./values.ts";

export const formatKeyword: Keyword = (name) => {
  const format = FORMATS.get(name);
  if (!format) return undefined;
  return (value, visit) => {
    if (typeof value !== "string" || format.test(value)) return;
    const wanted = `a valid ${name} such as "${format.example}"`;
    report(visit, "format", `must be ${wanted}, but it is ${quote(value)}`);
  };
};

export const FORMATS = new Map<unknown, { test(text: string): boolean; example: string }>([
  ["date", { test: isDate, example: "2030-01-31" }],
  ["time", { test: isTime, example: "09:30:00Z" }],
  ["date-time", { test: isDateTime, example: "2030-01-31T09:30:00Z" }],
  ["email", { test: isEmail, example: "name@example.com" }],
  ["ipv4", { test: isIpv4, example: "192.0.2.1" }],
  ["uri", { test: isUri, example: "https://example.com/page" }],
  ["uuid", { test: isUuid, example: "00000000-0000-4000-8000-000000000000" }],
]);

function isDate(text: string): boolean {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return false;
  const date = new Date(`${text}T00:00:00Z`);
  // A day that the month does not have rolls over into the next.
  return date.getUTCDate() === Number(text.slice(8));
}

function isTime(text: string): boolean {
  const time =
    /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:z|([+-])([01]\d|2[0-3]):([0-5]\d))$/i;
  const [, hour, minute, second, sign, zoneHour = 0, zoneMinute = 0] = time.exec(text) ?? [];
  if (second !== "60") return second !== undefined;
  // A leap second comes only in the last minute of the day in UTC.
  const offset = (Number(zoneHour) * 60 + Number(zoneMinute)) * (sign === "-" ? -1 : 1);
  return (Number(hour) * 60 + Number(minute) - offset + 1) % (24 * 60) === 0;
}

function isDateTime(text: string): boolean {
  return isDate(text.slice(0, 10)) && /t/i.test(text.charAt(10)) && isTime(text.slice(11));
}

function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}

function isIpv4(text: string): boolean {
  const parts = text.split(".");
  return parts.length === 4 && parts.every((n) => /^(0|[1-9]\d{0,2})$/.test(n) && Number(n) < 256);
}

function isIpv6(text: string): boolean {
  return /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`);
}

function isEmail(text: string): boolean {
  const at = text.lastIndexOf("@");
  const local = text.slice(0, at);
  const domain = text.slice(at + 1);
  const isAtom = (part: string): boolean => /^[\w!#$%&'*+/=?^`{|}~-]+$/.test(part);
  const isQuoted = /^"([ !#-[\]-~]|\\[ -~])*"$/.test(local);
  if (at < 1 || !(isQuoted || local.split(".").every(isAtom))) return false;
  const address = /^\[(IPv6:)?(.*)\]$/.exec(domain);
  if (address) return (address[1] ? isIpv6 : isIpv4)(address[2] ?? "");
  return domain.split(".").every((label) => /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i.test(label));
}

function isUri(text: string): boolean {
  const parts = /^[a-z][a-z\d+.-]*:(?:\/\/([^/?#]*))?([^#]*)(?:#(.*))?$/is.exec(text);
  if (!parts || /%(?![\da-f]{2})/i.test(text)) return false;
  const [, authority = "", rest = "", fragment = ""] = parts;
  const host = /^(?:[\w.~!$&'()*+,;=:%-]*@)?(?:\[(.*)\]|[\w.~!$&'()*+,;=%-]*)(?::\d*)?$/.exec(
    authority,
  );
  if (!host || (host[1] !== undefined && !isIpv6(host[1]))) return false;
  return /^[\w.~!$&'()*+,;=:@/?%-]*$/.test(rest + fragment);
}
