/**
 * A workspace's settings were written by whoever wrote the repository. Unless they only tighten the
 * rules, they wait for the user's trust. Any change to them ends that trust.
 */

import fs from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../../platform/atomic.ts";
import { sha256 } from "../../platform/hash.ts";
import { namesIn } from "../../platform/places.ts";
import { statOf } from "../../platform/stat.ts";
import type { Layer } from "./config-schema.ts";

export interface Trust {
  readonly hasPlugins: boolean;
  /** As it was when Bridle started. */
  readonly isGiven: boolean;
  give(): void;
  revoke(): void;
}

/** `layers` are the workspace's own files, as they were read. */
export function trustIn(home: string, workspace: string, layers: readonly Layer[]): Trust {
  const plugins = join(workspace, ".bridle", "plugins");
  const hasPlugins = workspace !== join(home, "..") && namesIn(plugins).length > 0;
  const texts = layers.map(({ source, text }) => [source, text]);
  const content = sha256(JSON.stringify([texts, hasPlugins ? fingerprint(plugins) : []]));
  const record = `${JSON.stringify({ version: 1, workspace, content })}\n`;
  const path = join(home, "trust", `${sha256(workspace)}.json`);
  return {
    hasPlugins,
    isGiven: fs.existsSync(path) && fs.readFileSync(path, "utf8").includes(content),
    give: () => writeAtomic(path, record, { secret: true }),
    revoke: () => fs.rmSync(path, { force: true }),
  };
}

/** Covers every name and byte under a path. It follows symlinks, and visits each folder once. */
function fingerprint(path: string, seen = new Set<string>()): unknown {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats?.isFile() ? sha256(fs.readFileSync(path)) : null;
  const real = fs.realpathSync(path);
  if (seen.has(real)) return null;
  seen.add(real);
  return namesIn(path).map((name) => [name, fingerprint(join(path, name), seen)]);
}
