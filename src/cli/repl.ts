/** Read a line, act on it, repeat. An error is shown, and does not end the REPL. */

import { LONGEST_ARGUMENTS } from "../kernel/call/gate.ts";
import type { Line } from "../kernel/input.ts";
import { messageOf } from "../kernel/outcome.ts";
import { linesOf } from "../platform/lines.ts";
import type { Harness } from "../session/assemble.ts";
import type { App } from "./app.ts";
import { describeResumed, describeWaiting, howToGoOn } from "./commands/session.ts";
import { COMMANDS, checkUse, commandNamed } from "./commands/table.ts";
import { EXIT } from "./exit.ts";
import { parseFlags } from "./settings/flags.ts";
import { typedLines } from "./terminal/interactive.ts";
import { isSentence, meaningOf, typingHint } from "./typed.ts";

/** Longer than the gate's limit on arguments, so that a line that is too long gets the gate's error. */
const LONGEST_LINE = LONGEST_ARGUMENTS + 1_000;

export async function repl(app: App): Promise<number> {
  const { harness } = await app.runtime();
  const session = await app.sessions.begin();
  const lines = app.terminal
    ? typedLines(app, app.terminal, harness, session.mode)
    : linesOf(process.stdin.setEncoding("utf8"), LONGEST_LINE);
  if (app.flags.continue) app.screen.aside(await describeResumed(app), "dim");
  if (session.pending().length > 0) {
    app.notify(`${describeWaiting(session)}\nType /approve or /reject.`);
  } else if (session.unfinished) {
    app.notify("The last run was cut off. Type /resume to continue it.");
  }

  for await (const text of lines) {
    const line = meaningOf(text, harness);
    if (line.kind === "exit") break;
    try {
      await app.ctrlC.stops((signal) => act(line, app, harness, signal));
    } catch (error) {
      if (app.screen.json) app.screen.data({ type: "notice", text: messageOf(error) });
      else app.screen.aside(messageOf(error), "red");
    }
  }
  return EXIT.done;
}

async function act(line: Line, app: App, harness: Harness, signal: AbortSignal): Promise<void> {
  const session = await app.sessions.begin();
  if (line.kind === "prompt") await session.run(line.text, { signal });
  if (line.kind === "command") await runCommand(line.name, line.rest, app, { signal });
  if (line.kind !== "call") return;
  const advice = !harness.model && isSentence(line, harness) && howToGoOn(session);
  if (advice) throw new Error(advice);
  const { code } = await session.call(line.name, line.arguments || "{}", { signal });
  const tool = code === "malformed_arguments" && harness.tools.get(line.name);
  const howToType = tool && typingHint(tool, line.arguments);
  if (howToType) app.screen.aside(howToType, "yellow");
  if (code === "unknown_tool" && !harness.model && /^[^{]/.test(line.arguments) && app.terminal) {
    const hint = "No model is set, so every line is a call. /model PROVIDER/ID sets one.";
    app.screen.aside(hint, "dim");
  }
}

/** While a question is open its run holds the session, so a command that starts work must wait. */
export async function runCommand(
  name: string,
  rest: string,
  app: App,
  { atQuestion, signal }: { atQuestion?: boolean; signal?: AbortSignal },
): Promise<void> {
  const { extensions, harness } = await app.runtime();
  const prompts = new Map(
    [...extensions.values()].flatMap((extension) => [...(extension.prompts ?? [])]),
  );
  const promptFor = COMMANDS.has(name) ? undefined : prompts.get(name);
  if (atQuestion && (promptFor || COMMANDS.get(name)?.startsWork)) {
    throw new Error(`/${name} cannot run while a question is open. Answer the question first.`);
  }
  if (promptFor) {
    if (!harness.model) {
      throw new Error(`/${name} is a prompt, and needs a model. /model PROVIDER/ID sets one.`);
    }
    await (await app.sessions.begin()).run(promptFor(rest), { signal });
    return;
  }
  const command = commandNamed(name || "help", prompts.keys());
  const words = rest
    .match(/"[^"]*"|'[^']*'|\S+/g)
    ?.map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
  const parsed = command.takesFlags ? parseFlags(words ?? []) : { flags: {}, words: [rest] };
  const text = parsed.words.join(" ");
  checkUse(name, text, parsed.flags);
  const { actionOf } = await import("./commands/actions.ts");
  await actionOf(name || "help")(app, { text, flags: { ...app.flags, ...parsed.flags }, signal });
}
