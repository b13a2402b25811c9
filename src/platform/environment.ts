/** Which environment variables are secrets, and an environment for programs that lacks the models' keys. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { createMask, type Mask, secretsOf } from "../governance/secrets/index.ts";
import { envFileSecrets } from "./env-files.ts";

const MODEL_KEY = /_API_KEY$|^ANTHROPIC_AUTH_TOKEN$/;

/** The values to mask. `more` names variables that are keys without looking like it. */
export function secretsIn(env: NodeJS.ProcessEnv, more: readonly string[] = []): string[] {
  const found = Object.entries(env).flatMap(([name, value = ""]) =>
    more.includes(name) ? value.trim() : secretsOf(name, value.trim()),
  );
  return found.filter((value) => !namesFile(value));
}

/** SSH_KEY=/home/me/key names a secret and is none. But a random key can begin with "/" too. */
function namesFile(value: string): boolean {
  return /^~?\//.test(value) && existsSync(value.replace(/^~/, homedir));
}

/** The mask for a workspace: it knows `given`, the environment's secrets and those in env files. */
export function localMask(workspace: string, given: readonly string[] = []): Mask {
  const fixed = [...secretsIn(process.env), ...given];
  const inFiles = envFileSecrets(workspace);
  let [fromFiles, all] = [[] as readonly string[], fixed];
  return createMask(() => {
    const now = inFiles();
    if (now !== fromFiles)
      [fromFiles, all] = [now, [...fixed, ...now.filter((each) => !namesFile(each))]];
    return all;
  });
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
