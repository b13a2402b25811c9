/**
 * A plugin is a folder that bundles what could have been set up piece by piece. It has no powers of
 * its own: its parts become one more layer of settings, and its tools join the others.
 */

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { importTools } from "../../adapters/tools/import.ts";
import { createHarness } from "../../harness.ts";
import { messageOf } from "../../kernel/outcome.ts";
import type { Tool } from "../../kernel/tool.ts";
import { parseJson } from "../../platform/json-file.ts";
import { namesIn } from "../../platform/places.ts";
import { readText } from "../../platform/text.ts";
import type { FromSchema } from "../../schema/infer.ts";
import { LIST, only, TEXT } from "../../schema/shapes.ts";
import { fillIn, type Host, type Loaded, type Module } from "../host.ts";

type Manifest = FromSchema<typeof MANIFEST>;

const MANIFEST = only({
  name: TEXT,
  description: TEXT,
  version: TEXT,
  author: {},
  homepage: TEXT,
  license: TEXT,
  tools: TEXT,
  skills: TEXT,
  hooks: {},
  mcpServers: {},
  /** Each is a prompt. */
  commands: { type: "object", additionalProperties: TEXT },
});

export const { schema, load }: Module<readonly string[]> = {
  schema: () => LIST,
  load(settings, host) {
    const installed = host.folders.flatMap((top) =>
      namesIn(top)
        .filter((name) => !name.startsWith("."))
        .map((name) => join(top, name)),
    );
    const named = settings.flatMap(({ value }) => value).map(host.locate);
    return plugins(new Set([...installed, ...named]), host);
  },
};

async function plugins(folders: Iterable<string>, host: Host): Promise<Loaded> {
  const tools: Tool[] = [];
  const prompts = new Map<string, (text: string) => string>();
  const lines: string[] = [];
  for (const folder of folders) {
    try {
      const taken = [...host.toolNames, ...tools.map(({ name }) => name)];
      const { manifest, own } = await loadPlugin(folder, taken, host);
      tools.push(...own);
      for (const [name, template] of Object.entries(manifest.commands ?? {})) {
        prompts.set(name, (text) => fillIn(template, text));
      }
      lines.push(lineFor(manifest, folder));
    } catch (error) {
      const problem = `The plugin in ${folder} is left out. ${messageOf(error)}`;
      lines.push(problem);
      host.notify(problem);
    }
  }
  return {
    prompts,
    // Added last, so that a clash with another extension's tool costs a notice and not the start.
    start(harness) {
      for (const tool of tools) {
        if (!harness.tools.get(tool.name)) harness.tools.register(tool);
        else host.notify(`A plugin's tool "${tool.name}" is left out: the name is taken.`);
      }
    },
    describe: () => lines.join("\n"),
  };
}

function lineFor(manifest: Manifest, folder: string): string {
  const parts = ["tools", "skills", "hooks", "mcpServers"].filter((part) => part in manifest);
  const commands = Object.keys(manifest.commands ?? {}).map((name) => `/${name}`);
  return `${manifest.name ?? basename(folder)}: ${[...parts, ...commands].join(", ")} (${folder})`;
}

/** All of a plugin loads or none of it: its tools without its hooks might be unsafe. */
async function loadPlugin(
  folder: string,
  taken: readonly string[],
  host: Host,
): Promise<{ manifest: Manifest; own: Tool[] }> {
  const path = join(folder, "plugin.json");
  const asJsonText = JSON.stringify(folder).slice(1, -1);
  const text = readText(path).replace(/\$\{PLUGIN_ROOT\}/g, () => asJsonText);
  const manifest = parseJson<Manifest>(text, path, MANIFEST);

  const own = manifest.tools ? await importTools(join(folder, manifest.tools)) : [];
  // A trial harness finds a broken schema now, when it can still be laid at this plugin's door.
  createHarness({ tools: own });
  const clash = own.find(({ name }) => taken.includes(name));
  if (clash) throw new Error(`There is a tool named "${clash.name}" already.`);
  const skills = manifest.skills && join(folder, manifest.skills);
  if (skills && !existsSync(skills)) throw new Error(`There is no folder of skills at ${skills}.`);

  const { hooks, mcpServers } = manifest;
  await host.addSettings(path, { hooks, mcpServers, skills: skills && [skills] });
  return { manifest, own };
}
