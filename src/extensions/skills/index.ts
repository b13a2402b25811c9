/**
 * Skills: instructions in `SKILL.md` folders. Only names and descriptions go in the prompt, and the
 * model loads the rest when it needs it. A skill is text. It grants nothing, whatever it says.
 */
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { isInside } from "../../governance/scope/places.ts";
import { LIST } from "../../governance/settings.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { defineTool, type Tool } from "../../kernel/tool.ts";
import { splitFrontMatter } from "../../platform/front-matter.ts";
import { namesIn } from "../../platform/places.ts";
import { readText } from "../../platform/text.ts";
import { fillIn, type Host, type Loaded, type Module } from "../host.ts";

interface Skill {
  readonly name: string;
  readonly description: string;
  readonly folder: string;
  readonly body: string;
  readonly isForModel: boolean;
}

type Surroundings = Pick<Host, "places" | "home" | "mayRead" | "notify">;

/** In characters. The list goes with every request. The first is the format's own limit. */
const LONGEST = { description: 1_024, list: 16_000 };
const FILES_LISTED = 50;

/** Each folder holds skills, or is one. Of two with one name, the later wins. */
export function skills(folders: readonly string[], host: Surroundings): Loaded | undefined {
  const found = new Map<string, Skill>();
  for (const folder of folders.flatMap((top) => [
    top,
    ...namesIn(top).map((name) => join(top, name)),
  ])) {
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
    describe: () =>
      all
        .map(({ name, description, folder }) => `${name}: ${description.slice(0, 80)} (${folder})`)
        .join("\n"),
  };
}

function readSkill(folder: string, host: Surroundings): Skill {
  const { fields, body } = splitFrontMatter(
    readText(fileIn(folder, "SKILL.md", host, host.mayRead)),
  );
  const [name, description] = [fields.get("name") || basename(folder), fields.get("description")];
  if (!description) throw new Error('Its front matter has no "description".');
  if (name !== basename(folder) || !/^[a-z\d]+(-[a-z\d]+)*$/.test(name) || name.length > 64) {
    host.notify(
      `The skill "${name}" should be named as its folder is, in lowercase letters, digits and hyphens.`,
    );
  }
  const isForModel = fields.get("disable-model-invocation") !== "true";
  return {
    name,
    description: description.replace(/\s+/g, " "),
    folder,
    body: body.trim(),
    isForModel,
  };
}

/** The real path of a file of a skill. Throws if it is not the skill's own, or is not to be read. */
function fileIn(
  folder: string,
  name: string,
  { places, home }: Surroundings,
  mayRead: Host["mayRead"],
): string {
  const root = places.resolve(folder);
  const path = places.resolve(name, root);
  // The user's own skills may lie outside the workspace. A repository's may not lead out of it.
  const isUsers = !isInside(places, folder, places.workspace) || isInside(places, folder, home);
  const isAllowed =
    isUsers && isInside(places, root, home)
      ? !/(^|\/)\./.test(relative(root, path))
      : mayRead(path, isUsers ? root : undefined);
  if (isInside(places, path, root) && isAllowed) return path;
  throw new Error(`${name} is outside the skill's folder, or the path rules forbid it.`);
}

function instructionsOf({ folder, body }: Skill): string {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const others = names.filter((name) => /^[^.].*\.\w+$/.test(name) && name !== "SKILL.md");
  return others.length === 0
    ? body
    : `${body}\n\n[Its other files, in ${folder}: ${others.slice(0, FILES_LISTED).join(", ")}]`;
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
    risk: "L1",
    idempotent: true,
    timeoutMs: 10_000,
    maxConcurrent: 4,
    outputSchema: { type: "string" },
    run({ name, file }, { fail, mayRead }) {
      const skill = offered.find((each) => each.name === name) as Skill;
      try {
        const path = fileIn(skill.folder, file || "SKILL.md", host, mayRead);
        if (!file) return instructionsOf(skill);
        return statSync(path).isFile()
          ? readText(path)
          : fail("not_a_file", `${file} is not a file.`);
      } catch (error) {
        return fail("unreadable", messageOf(error));
      }
    },
  });
}

export const { schema, load }: Module<false | readonly string[]> = {
  schema: () => ({ anyOf: [{ type: "boolean" }, LIST] }),
  async load(settings, host) {
    if (settings.at(-1)?.value === false) return undefined;
    const named = settings
      .flatMap(({ value }) => (Array.isArray(value) ? value : []))
      .map(host.locate);
    for (const folder of named)
      if (!existsSync(folder)) host.notify(`There is no folder of skills at ${folder}.`);
    return skills([...new Set([...named, ...host.folders])], host);
  },
};
