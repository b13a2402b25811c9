/** Which of some named values are secrets: of the environment, an env file or a principal. */
import { isObject } from "../../schema/values.ts";
import { unlessThrown } from "../errors.ts";

const SECRET_NAME =
  /(PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|APIKEY)$|(^|_)(KEY|PASS|CREDENTIALS?)$|_(PWD|AUTH)$|(^|_)SECRET_(KEY|ACCESS)/i;
/** Setups for development use these as passwords, and they are everywhere else too. */
const ORDINARY_WORD = /^(password|postgres|postgresql|changeme|localhost|development|rabbitmq)$/i;
const IN_URL = /^[\w+.:-]+:\/\/[^\s:@/]*:(\S+)@[^@]*$/;

/** The secrets in one value: all of it if its name says so, or else the password in its URL. */
export function secretsOf(name: string, value: string): string[] {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_");
  const password = IN_URL.exec(value)?.[1];
  const inUrl = password ? [password, unlessThrown(() => decodeURIComponent(password)) ?? ""] : [];
  const found = SECRET_NAME.test(words) ? [value, ...inUrl] : inUrl;
  return found.filter((secret) => !ORDINARY_WORD.test(secret));
}

/** The same, for every text in a JSON value. An item of a list has the list's name. */
export function secretsInData(data: unknown, name = ""): string[] {
  if (typeof data === "string") return secretsOf(name, data);
  if (Array.isArray(data)) return data.flatMap((item) => secretsInData(item, name));
  if (!isObject(data)) return [];
  return Object.entries(data).flatMap(([key, value]) => secretsInData(value, key));
}
