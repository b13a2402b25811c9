#!/usr/bin/env node
/** The command line's entry. It loads the rest only when it has to, so that `--help` is instant. */
import { readFileSync } from "node:fs";
import { usage } from "./cli/commands/help.ts";
import { EXIT } from "./cli/exit.ts";
import { parseFlags } from "./cli/settings/flags.ts";
import { printable } from "./cli/terminal/style.ts";
import { messageOf } from "./kernel/outcome.ts";

async function main(argv: readonly string[]): Promise<number> {
  const given = parseFlags(argv);
  const { flags } = given;
  const manifest = new URL("../package.json", import.meta.url);
  const { version } = JSON.parse(readFileSync(manifest, "utf8")) as { version: string };
  if (!flags.help && !flags.version) return (await import("./cli/start.ts")).start(given, version);
  console.log(flags.help ? usage() : version);
  return 0;
}

function outputFailed(error: NodeJS.ErrnoException): never {
  // A reader such as `head` may close the pipe early. That needs no message.
  if (error.code === "EPIPE") process.exit(EXIT.brokenPipe);
  console.error(`Standard output cannot be written: ${error.message}`);
  process.exit(EXIT.failed);
}
process.stdout.on("error", outputFailed);
// There is nowhere to report this one, and the attempt would raise it again.
process.stderr.on("error", () => {});
const write = process.stdout.write.bind(process.stdout);

const code = await main(process.argv.slice(2)).catch((error) => {
  console.error(printable(messageOf(error)));
  return 2;
});
// A tool may have left a timer running, so exit by hand, once all that was printed has gone out.
process.stderr.write("", () =>
  write("", (error) => (error ? outputFailed(error) : process.exit(code))),
);
