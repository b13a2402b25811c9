/** A private folder for what must be kept exactly and shown to nobody. A thing is named by its hash. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "./atomic.ts";
import { sha256 } from "./hash.ts";

export function keep(vault: string, data: string | Uint8Array): string {
  const hash = sha256(data);
  if (!existsSync(join(vault, hash))) writeAtomic(join(vault, hash), data, { secret: true });
  return hash;
}

/** Throws if it is missing or has been changed. */
export function retrieve(vault: string, hash: string): Buffer {
  const path = join(vault, hash);
  const data = /^[\da-f]{64}$/.test(hash) && existsSync(path) ? readFileSync(path) : undefined;
  if (data && sha256(data) === hash) return data;
  throw new Error(`the private copy ${path} is missing or damaged`);
}
