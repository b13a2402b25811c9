/** The commands about how Bridle is set up. */

import { DEFAULT_WINDOW } from "../../context/window.ts";
import { MASK } from "../../governance/secrets.ts";
import { DEFAULT_MAX_TURNS } from "../../governance/settings.ts";
import { localMask } from "../../platform/environment.ts";
import { isObject } from "../../schema/values.ts";
import { EXIT } from "../app.ts";
import { loadConfig } from "../settings/config.ts";
import { namedModel } from "../settings/models.ts";
import { indent, table } from "../terminal/style.ts";
import { commandList, usage } from "./help.ts";
import type { Action } from "./table.ts";

export const help: Action = async ({ screen, inRepl }) => {
  const lines = table([
    ["NAME {json}", "call a tool; NAME alone if it takes no arguments"],
    ["anything else", "a prompt, if a model is set"],
    ["exit", "leave; so does Ctrl-D. Ctrl-C stops a run"],
  ]);
  screen.answer(inRepl ? `${indent(lines)}\n\n${commandList("/")}` : usage());
  return EXIT.done;
};

export const model: Action = async (app, spec) => {
  const { harness } = await app.runtime();
  if (spec !== "" && !app.inRepl) {
    throw new Error('To choose a model, use --model or the "model" setting.');
  }
  if (spec !== "") harness.model = namedModel(spec, app.config.values);
  const { fallback = [] } = app.config.values;
  const chain = harness.model && [harness.model.name, ...fallback].join(", then ");
  app.screen.answer(chain ?? "No model is set. /model PROVIDER/ID sets one.", {
    model: harness.model?.name,
  });
  return EXIT.done;
};

const DEFAULTS = { mode: "default", maxTurns: DEFAULT_MAX_TURNS, contextWindow: DEFAULT_WINDOW };

export const config: Action = async (app) => {
  const { layers, waiting } = app.config;
  const mask = localMask();
  const rows = new Map<string, { key: string; value: string; source: string }>();
  for (const { source, values } of [{ source: "default", values: DEFAULTS }, ...layers]) {
    for (const [key, value] of leaves(values)) {
      const shown = /\.(env|headers)\./.test(key) ? MASK : mask(JSON.stringify(value));
      // Rules and hooks add up across layers. Anything else is replaced.
      rows.set(/^(permissions|hooks)\./.test(key) ? key + source : key, {
        key,
        value: shown,
        source,
      });
    }
  }
  const settings = [...rows.values()].sort((a, b) => a.key.localeCompare(b.key));
  const text = table(settings.map(({ key, value, source }) => [key, source, value]));
  const held = waiting.map((what) => `\nNot in force until "trust": ${what}`).join("");
  app.screen.answer(text + held, { settings, waiting });
  return EXIT.done;
};

export const trust: Action = async (app, text) => {
  if (text !== "" && text !== "revoke") throw new Error("Usage: trust [revoke]");
  // Read afresh: it is the files as they are now that the user has looked at.
  const { trust, waiting, workspace } = loadConfig(app.flags);
  const when = app.inRepl ? " It holds from the next start." : "";
  if (text === "revoke") {
    trust.revoke();
    app.screen.answer(`${workspace} is no longer trusted.${when}`);
  } else if (waiting.length === 0) {
    app.screen.answer("Nothing in this workspace is waiting for trust.");
  } else {
    trust.give();
    app.screen.answer(`Trusted, until these files change:${when}\n${indent(waiting.join("\n"))}`);
  }
  return EXIT.done;
};

function leaves(values: object, prefix = ""): [key: string, value: unknown][] {
  return Object.entries(values).flatMap(([key, value]) =>
    isObject(value) ? leaves(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}
