#!/usr/bin/env node
/** The command line's entry. It loads the rest only when it has to, so that `--help` is instant. */
import { readFileSync } from "node:fs";
import { usage } from "./cli/commands/help.ts";
import { parseFlags } from "./cli/settings/flags.ts";
import { printable } from "./cli/terminal/style.ts";
import { messageOf } from "./kernel/outcome.ts";

async function main(argv: readonly string[]): Promise<number> {
  const { flags, words } = parseFlags(argv);
  const manifest = new URL("../package.json", import.meta.url);
  const { version } = JSON.parse(readFileSync(manifest, "utf8")) as { version: string };
  if (!flags.help && !flags.version) {
    return (await import("./cli/start.ts")).start(flags, words, version);
  }
  console.log(flags.help ? usage() : version);
  return 0;
}

// A reader such as `head` may close the pipe early. That is not an error.
process.stdout.on("error", () => process.exit(0));
const write = process.stdout.write.bind(process.stdout);

const code = await main(process.argv.slice(2)).catch((error) => {
  console.error(printable(messageOf(error)));
  return 2;
});
// A tool may have left a timer running, so exit by hand, once all that was printed has gone out.
process.stderr.write("", () => write("", () => process.exit(code)));
