/** Runs the manual's examples. Each throws if its example is wrong. */
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { SETTINGS_SCHEMA, type Values } from "../../src/cli/settings/config-schema.ts";
import { checkLayer } from "../../src/cli/settings/load-extensions.ts";
import { parseJson } from "../../src/platform/json-file.ts";
import { bundle, programOf } from "../../test/support/bundle.mjs";
import { ROOT } from "../kit/folders.ts";
import { inScratch, LIMIT_MS } from "./transcript.ts";

export async function checkSettingsExample(text: string): Promise<void> {
  await checkLayer({
    source: "the example",
    text,
    values: parseJson<Values>(text, "the example", SETTINGS_SCHEMA),
  });
}

/** Runs a program in a folder that holds `files`, and gives what it prints. */
export function outputOf(
  command: readonly string[],
  files: ReadonlyMap<string, string>,
): Promise<string> {
  return inScratch(async (scratch, env) => {
    const cwd = join(scratch, "shop");
    mkdirSync(cwd);
    for (const [name, text] of files) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(
        join(cwd, name),
        text.replaceAll('"bridle-kernel"', JSON.stringify(join(ROOT, "src/index.ts"))),
      );
    }
    const [name = "", ...args] = command;
    const program = name === "bridle" ? await commandLine(files) : await bundle([join(cwd, name)]);
    const options = { cwd, env, timeout: LIMIT_MS };
    const running = promisify(execFile)(process.execPath, [...program, ...args], options);
    running.child.stdin?.end();
    return (await running).stdout.replaceAll(scratch, "").trimEnd();
  });
}

/** Files that are TypeScript, or import the library's source, need tsx. A bundle starts faster. */
async function commandLine(files: ReadonlyMap<string, string>): Promise<string[]> {
  const main = join(ROOT, "src/main.ts");
  const needsTsx = [...files].some(
    ([name, text]) => /\.m?ts$/.test(name) || text.includes('"bridle-kernel"'),
  );
  return needsTsx ? ["--import", import.meta.resolve("tsx"), main] : programOf(main);
}
