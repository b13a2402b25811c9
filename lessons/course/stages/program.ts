/** The file that a user named: how Node starts it, and which checks it takes. */
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "../../kit/folders.ts";
import type { Check } from "./check.ts";
import { STAGES } from "./stages.ts";

/** npm moves to the top of the checkout, and keeps the user's folder in INIT_CWD. */
export function pathOf(file: string): string {
  return resolve(process.env.INIT_CWD ?? ".", file);
}

export function programAt(file: string): string[] {
  const path = pathOf(file);
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Error(`There is no file ${file}. Create it first. It may be empty.`);
  if (!found.isFile() || !/\.[cm]?[jt]s$/.test(path)) {
    throw new Error(`${file} is not a JavaScript or TypeScript file, such as harness.ts.`);
  }
  return path.endsWith("js") ? [path] : ["--import", import.meta.resolve("tsx"), path];
}

export function checksFor(file: string, index: number): readonly Check[] {
  const isBridle = pathOf(file) === join(ROOT, "src/main.ts");
  return (STAGES[index]?.checks ?? []).filter(({ notForBridle }) => !(isBridle && notForBridle));
}
