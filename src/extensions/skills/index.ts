/**
 * Skills: instructions in `SKILL.md` folders. Only names and descriptions go in the prompt, and the
 * model loads the rest when it needs it. A skill is text. It grants nothing, whatever it says.
 */

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { READING } from "../../adapters/tools/guards.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import { messageOf } from "../../kernel/outcome.ts";
import type { Tool } from "../../kernel/tool.ts";
import { namesIn } from "../../platform/places.ts";
import { readText } from "../../platform/text.ts";
import { LIST, SWITCH } from "../../schema/shapes.ts";
import { fillIn, type Loaded, type Module } from "../host.ts";
import { fileIn, instructionsOf, readSkill, type Skill, type Surroundings } from "./folder.ts";

/** In characters. The list goes with every request. The first is the format's own limit. */
const LONGEST = { description: 1_024, list: 16_000 };

/** Each folder holds skills, or is one. Of two with one name, the later wins. */
export function skills(folders: readonly string[], host: Surroundings): Loaded | undefined {
  const found = new Map<string, Skill>();
  const inside = (top: string): string[] => namesIn(top).map((name) => join(top, name));
  for (const folder of folders.flatMap((top) => [top, ...inside(top)])) {
    if (!existsSync(join(folder, "SKILL.md"))) continue;
    try {
      const skill = readSkill(folder, host);
      found.set(skill.name, skill);
    } catch (error) {
      host.notify(`The skill in ${folder} is left out. ${messageOf(error)}`);
    }
  }
  if (found.size === 0) return undefined;

  const all = [...found.values()];
  const offered = all.filter(({ isForModel }) => isForModel);
  const share = Math.min(LONGEST.description, Math.floor(LONGEST.list / offered.length));
  const lines = offered.map(({ name, description }) => `- ${name}: ${description.slice(0, share)}`);
  return {
    ...(offered.length > 0 && {
      prompt: `When a task fits one of these skills, call load_skill first.\n${lines.join("\n")}`,
      tools: [loader(offered, host)],
    }),
    prompts: new Map(
      all.map((skill) => [skill.name, (text) => fillIn(instructionsOf(skill), text)]),
    ),
    describe: () => all.map(lineFor).join("\n"),
  };
}

function lineFor({ name, description, folder }: Skill): string {
  return `${name}: ${description.slice(0, 80)} (${folder})`;
}

function loader(offered: readonly Skill[], host: Surroundings): Tool {
  return defineTool({
    name: "load_skill",
    description: 'Loads a skill\'s instructions, or with "file", one of its other files.',
    inputSchema: {
      type: "object",
      properties: { name: { enum: offered.map(({ name }) => name) }, file: { type: "string" } },
      required: ["name"],
    },
    ...READING,
    instructs: ({ file }) => !file,
    run({ name, file }, { fail, mayRead }) {
      const skill = offered.find((each) => each.name === name) as Skill;
      try {
        const path = fileIn(skill.folder, file || "SKILL.md", { ...host, mayRead });
        if (!file) return instructionsOf(skill);
        if (!statSync(path).isFile()) return fail("not_a_file", `${file} is not a file.`);
        return readText(path);
      } catch (error) {
        return fail("unreadable", messageOf(error));
      }
    },
  });
}

export const { schema, load }: Module<false | readonly string[]> = {
  schema: () => ({ anyOf: [SWITCH, LIST] }),
  async load(settings, host) {
    if (settings.at(-1)?.value === false) return undefined;
    const named = settings
      .flatMap(({ value }) => (Array.isArray(value) ? value : []))
      .map(host.locate);
    for (const folder of named) {
      if (!existsSync(folder)) host.notify(`There is no folder of skills at ${folder}.`);
    }
    return skills([...new Set([...named, ...host.folders])], host);
  },
};
