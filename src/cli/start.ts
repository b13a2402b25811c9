/** Chooses among the three ways to run: one command, one prompt, or the REPL. */

import { shellQuoted } from "../governance/commands/shell-words.ts";
import { messageOf } from "../kernel/outcome.ts";
import { type App, createApp, type Use } from "./app.ts";
import { describeResumed } from "./commands/session.ts";
import { checkUse, commandNamed } from "./commands/table.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { pipedText } from "./piped.ts";
import { repl, runCommand } from "./repl.ts";
import type { Arguments } from "./settings/flags.ts";

/** Returns the exit code. Rejects for bad usage or settings. */
export async function start({ flags, ...given }: Arguments, version: string): Promise<number> {
  const [name, ...words] = given.words;
  if (flags.session && flags.continue) throw new Error("Give --session or --continue, not both.");
  if (flags.prompt && name) {
    throw new Error(`Put the whole prompt in quotes: -p "${flags.prompt} ${name}…"`);
  }
  if (name !== undefined) commandNamed(name);
  const text = words.join(" ");
  checkUse(name, text, flags);

  const inRepl = name === undefined && !flags.prompt;
  const app: App = createApp({ flags, version, inRepl }, (command, rest) =>
    runCommand(command, rest, app, { atQuestion: true }),
  );
  guardProcess(app);
  let code: number;
  try {
    code = await work(app, name, {
      text: flags.prompt ?? text,
      flags,
      words,
      program: given.program,
    });
  } finally {
    await app.close().catch((error) => {
      app.notify(`The journal is incomplete: ${messageOf(error)}`);
      code = EXIT.failed;
    });
  }
  return code;
}

async function work(app: App, name: string | undefined, use: Use): Promise<number> {
  if (app.flags.continue && !app.sessions.choose()) {
    throw new Error("This workspace has no session to continue. Leave out --continue.");
  }
  if (app.inRepl) return repl(app);
  const run = name ? (await import("./commands/actions.ts")).actionOf(name) : runPrompt;
  const code = await app.ctrlC.stops((signal) => run(app, { ...use, signal }));
  if (code === EXIT.waiting) {
    // On a terminal the command gets an indented line, which is not wrapped and so can be copied.
    const gap = app.screen.live ? "\n    " : " ";
    app.screen.aside(`To decide:${gap}${decisionHint(app)}`, "yellow");
  }
  return code;
}

async function runPrompt(app: App, { text, signal }: Use): Promise<number> {
  const { harness, mask } = await app.runtime();
  if (!harness.model) {
    throw new Error("A prompt needs a model. Add --model PROVIDER/ID or --script FILE.");
  }
  app.renderer.answerOnly = !app.screen.live;
  const attachment = mask(await pipedText(app.notify, signal)).trimEnd() || undefined;
  const session = await app.sessions.begin();
  if (app.flags.continue) app.screen.aside(await describeResumed(app), "dim");
  const { reason, unstored } = await session.run(text, { signal, attachment });
  return unstored ? EXIT.failed : exitCodeOf(reason);
}

/** A later process needs the same tools, model and rules, so the hint repeats the flags. */
function decisionHint({ flags, sessions }: App): string {
  const { prompt: _, continue: __, ...kept } = flags;
  const quoted = (word: string): string => (/^[\w./:@-]+$/.test(word) ? word : shellQuoted(word));
  const words = Object.entries({ ...kept, session: sessions.current() }).flatMap(([name, values]) =>
    [values].flat().map((value) => (value === true ? `--${name}` : `--${name} ${quoted(value)}`)),
  );
  return `bridle approve ${words.join(" ")} (or reject)`;
}

function guardProcess(app: App): void {
  process.on("SIGINT", app.ctrlC.press);
  // `process.exit` runs the exit handlers, which end our child processes.
  process.on("SIGTERM", () => process.exit(143)).on("SIGHUP", () => process.exit(129));
  // A tool can throw from a timer of its own, long after its call has ended.
  const stray = (error: unknown): void =>
    app.notify(`An uncaught error was ignored: ${messageOf(error)}`);
  process.on("uncaughtException", stray).on("unhandledRejection", stray);
}
