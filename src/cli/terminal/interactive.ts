/** What the REPL adds on a terminal: a banner, history and completion. */

import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessThrown } from "../../governance/errors.ts";
import { PRIVATE } from "../../platform/atomic.ts";
import { exampleOf } from "../../schema/signature.ts";
import type { Harness } from "../../session/assemble.ts";
import type { App } from "../app.ts";
import { COMMANDS } from "../commands/table.ts";
import { EXIT } from "../exit.ts";
import { indent, paint, table } from "./style.ts";
import type { Terminal } from "./terminal.ts";

const HISTORY_LINES = 1_000;

export function typedLines(
  app: App,
  terminal: Terminal,
  harness: Harness,
  mode: string,
): AsyncIterable<string> {
  const { role } = app.config().values;
  const facts = [
    harness.model?.name ?? "no model",
    `mode ${mode}`,
    ...(role ? [`role ${role}`] : []),
  ];
  const ideas = [
    ["/demo", "watch the rules govern a scripted refund assistant"],
    ['echo {"text": "hello"}', "call a tool yourself; Tab completes"],
    ["/help", "see what else there is"],
  ];
  app.screen.line(`Bridle ${app.version} · ${facts.join(" · ")}`, "bold");
  app.screen.line(`${indent(table(ideas))}\n`);
  return readLines(app, terminal, harness);
}

async function* readLines(app: App, terminal: Terminal, harness: Harness): AsyncGenerator<string> {
  const path = join(app.config().home, "history");
  const saved = existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];
  const history = saved.slice(-HISTORY_LINES).reverse();
  const { mask } = await app.runtime();
  const complete = (line: string): string[] => completions(line, harness);
  const prompt = paint("> ", "cyan", process.stdout);

  for (let warned = false; ; ) {
    const early = terminal.forLater.shift();
    if (early) app.screen.line(`> ${early}`);
    const typed = early ?? (await terminal.readLine(prompt, { history, complete }));
    if (typeof typed === "string") {
      warned = false;
      const flat = (text: string): string => text.trim().replaceAll("\n", " ");
      if (flat(typed) !== "" && flat(typed) !== history[0]) history.unshift(flat(typed));
      remember(path, flat(mask(typed)));
      // Without a model there are no prompts, so each line is a call.
      yield* harness.model ? [typed] : typed.split("\n");
    } else if (!typed.interrupted) {
      return;
    } else if (!typed.hadText) {
      if (warned) await app.close().finally(() => process.exit(EXIT.interrupted));
      warned = true;
      app.screen.line("Press Ctrl-C again to leave.", "dim");
    }
  }
}

function remember(path: string, line: string): void {
  // The journal reports a full disk. The REPL carries on without saving its history.
  if (line !== "") unlessThrown(() => appendFileSync(path, `${line}\n`, { mode: PRIVATE.file }));
}

/** A command, a tool's name, and after the name an example of its arguments. */
function completions(line: string, harness: Harness): string[] {
  const prefix = /^\/explain +/.exec(line)?.[0] ?? "";
  const tool = harness.tools.get(line.slice(prefix.length).trim());
  if (tool && line.endsWith(" ")) {
    return [line + JSON.stringify(exampleOf(tool.inputSchema)).replaceAll("…", "")];
  }
  const candidates = [
    ...harness.tools.list().map(({ name }) => `${prefix}${name} `),
    ...[...COMMANDS.keys()].map((name) => `/${name} `),
  ];
  return candidates.filter((candidate) => candidate.startsWith(line));
}
