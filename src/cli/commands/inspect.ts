/** The commands that look at tools and calls, and run nothing. */

import { splitName } from "../../kernel/input.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import { riskOf } from "../../kernel/tool.ts";
import { signatureOf } from "../../schema/signature.ts";
import type { Harness } from "../../session/assemble.ts";
import type { Action, App } from "../app.ts";
import { EXIT } from "../exit.ts";
import { oneLine, table } from "../terminal/style.ts";

export const tools: Action = async (app, { text }) => {
  const { harness } = await app.runtime();
  if (text !== "") return switchTool(app, harness, text);

  const offered = harness.offered();
  const listed = harness.tools.list().map((tool) => {
    const { names, required } = signatureOf(tool.inputSchema);
    const takes = names.map((name) => (required.includes(name) ? name : `${name}?`));
    const { name, description = "" } = tool;
    return { name, risk: riskOf(tool), takes, description, offered: offered.includes(tool) };
  });
  const rows = listed.map(({ name, risk, takes, description, offered }) => [
    oneLine(`${name} {${takes.join(", ")}}`, 44),
    risk,
    offered ? oneLine(description.split(/(?<=\.)\s/)[0] ?? "", 60) : "(denied by the rules)",
  ]);
  return app.finish(table(rows), { tools: listed });
};

function switchTool(app: App, { tools }: Harness, text: string): number {
  const [verb, name] = splitName(text);
  if (verb !== "enable" && verb !== "disable") {
    throw new Error("Usage: tools [enable|disable NAME]");
  }
  if (!app.inRepl) {
    const wayOut = "To keep a tool off, list it in permissions.denyTools.";
    throw new Error(`"tools ${verb}" works only in the REPL. ${wayOut}`);
  }
  const names = tools.list().map((tool) => tool.name);
  if (!tools.get(name)) throw new Error(`There is no tool "${name}".${didYouMean(name, names)}`);
  tools[verb](name);
  return app.finish(`${name} is ${verb}d.`);
}

export const explain: Action = async (app, { text }) => {
  const [name, input] = splitName(text.trim());
  const session = await app.sessions.open();
  const { step } = await session.explain(name, input || "{}");
  if (app.screen.json) return EXIT.done;
  const layer = app.config().layers.findLast(({ values }) => values.mode);
  if (step === "mode" && layer?.values.mode === session.mode) {
    app.screen.line(`The mode is set by ${layer.source}.`);
  }
  if (/^[^{]/.test(input) && !(await app.runtime()).harness.tools.get(name)) {
    const call = `run_command ${JSON.stringify({ command: text.trim() })}`;
    app.screen.line(`If that is a command line, the call to explain is:\n    ${call}`);
  }
  return EXIT.done;
};
