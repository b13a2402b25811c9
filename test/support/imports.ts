import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ROOT } from "./cli.ts";

export const SRC = join(ROOT, "src/");
export const sourceFiles = () =>
  readdirSync(SRC, { recursive: true }).filter((name) => name.endsWith(".ts"));

/** What a file loads when it runs, and with `types` what it only names: paths, and `node:fs`. */
export function importsOf(file, { lazy = true, types = false } = {}) {
  const text = readFileSync(file, "utf8");
  const statements = [...text.matchAll(/^(?:import|export) (?:[^;=(]*?from )?"([^"]+)";/gm)];
  const eager = statements.filter(([whole]) => types || !/^\w+ type /.test(whole));
  const later = lazy ? [...text.matchAll(/\bimport\("([^"]+)"\)/g)] : [];
  return [...eager, ...later].map(([, name]) =>
    name.startsWith(".") ? resolve(dirname(file), name) : name,
  );
}

export function closureOf(file, options) {
  const found = new Set([file]);
  for (const each of found)
    if (each.startsWith("/")) for (const next of importsOf(each, options)) found.add(next);
  return [...found];
}
