/** Which environment variables are secrets, and an environment for programs that lacks the models' keys. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { createMask } from "../governance/secrets/mask.ts";

const SECRET_NAME = /(^|_)(KEY|TOKEN|SECRET|PASSWORD|PASSWD|APIKEY)$/i;
const MODEL_KEY = /_API_KEY$|^ANTHROPIC_AUTH_TOKEN$/;

/** The values to mask. `more` names variables that are keys without looking like it. */
export function secretsIn(env: NodeJS.ProcessEnv, more: readonly string[] = []): string[] {
  const names = Object.keys(env).filter((name) => SECRET_NAME.test(name) || more.includes(name));
  return names.map((name) => env[name]?.trim() ?? "").filter((value) => !namesFile(value));
}

/** SSH_KEY=/home/me/key names a secret and is none. But a random key can begin with "/" too. */
function namesFile(value: string): boolean {
  return /^~?\//.test(value) && existsSync(value.replace(/^~/, homedir));
}

/** For a text that does not go through a harness. */
export function localMask(more?: readonly string[]): (text: string) => string {
  return createMask(secretsIn(process.env, more));
}

export function withoutKeys(
  env: NodeJS.ProcessEnv,
  more: readonly string[] = [],
): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(
    ([name]) => !MODEL_KEY.test(name) && !more.includes(name),
  );
  return Object.fromEntries(kept);
}
