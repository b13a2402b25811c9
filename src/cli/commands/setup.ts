/** The commands about how Bridle is set up. */

import { DEFAULT_WINDOW } from "../../governance/context/window.ts";
import type { Mode } from "../../governance/modes/index.ts";
import { MASK } from "../../governance/secrets/private-keys.ts";
import { DEFAULT_MAX_TURNS } from "../../kernel/loop/stops.ts";
import { isObject } from "../../schema/values.ts";
import type { Action } from "../app.ts";
import { maskFor } from "../runtime.ts";
import { loadConfig } from "../settings/config.ts";
import { namedModel } from "../settings/models.ts";
import { indent, table } from "../terminal/style.ts";
import { commandHelp, commandList, usage } from "./help.ts";

export const help: Action = async (app, { text }) => {
  if (text) return app.finish(commandHelp(text.replace(/^\//, ""), app.inRepl ? "/" : "bridle "));
  const lines = table([
    ["NAME {json}", "call a tool; NAME alone if it takes no arguments"],
    ["anything else", "a prompt, if a model is set"],
    ["\\ then Enter", "go on typing on a new line"],
    ["Esc or Ctrl-C", "stop a run"],
    ["exit", "leave; so does Ctrl-D"],
  ]);
  return app.finish(app.inRepl ? `${indent(lines)}\n\n${commandList("/")}` : usage());
};

export const model: Action = async (app, { text: spec }) => {
  const { harness } = await app.runtime();
  if (spec !== "" && !app.inRepl) {
    throw new Error('To choose a model, use --model or the "model" setting.');
  }
  if (spec !== "") harness.model = namedModel(spec, app.config().values);
  const { fallback = [] } = app.config().values;
  const chain = harness.model && [harness.model.name, ...fallback].join(", then ");
  const text = chain ?? "No model is set. /model PROVIDER/ID sets one.";
  return app.finish(text, { model: harness.model?.name });
};

export const mode: Action = async (app, { text }) => {
  if (!app.inRepl) throw new Error('Outside the REPL, use --mode or the "mode" setting.');
  const session = await app.sessions.begin();
  // The setter throws for a name that is no mode.
  if (text !== "") session.mode = text as Mode;
  return app.finish(`The mode is ${session.mode}.`, { mode: session.mode });
};

const DEFAULTS = { mode: "default", maxTurns: DEFAULT_MAX_TURNS, contextWindow: DEFAULT_WINDOW };

export const config: Action = async (app) => {
  const { layers, waiting } = app.config();
  const mask = maskFor(app.config());
  const rows = new Map<string, { key: string; value: string; source: string }>();
  for (const { source, values } of [{ source: "default", values: DEFAULTS }, ...layers]) {
    for (const [key, value] of leaves(values)) {
      const shown = /\.(env|headers)\./.test(key) ? MASK : mask(JSON.stringify(value));
      // Rules and hooks add up across layers. Anything else is replaced.
      const id = /^(hooks|(roles\..+\.)?permissions)\./.test(key) ? key + source : key;
      rows.set(id, { key, value: shown, source });
    }
  }
  const settings = [...rows.values()].sort((a, b) => a.key.localeCompare(b.key));
  const text = table(settings.map(({ key, value, source }) => [key, source, value]));
  const held = waiting.map((what) => `\nNot in force until "trust": ${what}`).join("");
  return app.finish(text + held, { settings, waiting });
};

export const trust: Action = async (app, { text }) => {
  if (text !== "" && text !== "revoke") throw new Error("Usage: trust [revoke]");
  // The user may have edited the files since Bridle started, so read them again.
  const { trust, waiting, workspace } = loadConfig(app.flags);
  const when = app.inRepl ? " This applies when Bridle next starts." : "";
  if (text === "revoke") {
    trust.revoke();
    return app.finish(`${workspace} is no longer trusted.${when}`);
  }
  if (waiting.length === 0) return app.finish("Nothing in this workspace is waiting for trust.");
  trust.give();
  return app.finish(`Trusted, until these files change:${when}\n${indent(waiting.join("\n"))}`);
};

function leaves(values: object, prefix = ""): [key: string, value: unknown][] {
  return Object.entries(values).flatMap(([key, value]) =>
    isObject(value) ? leaves(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}
