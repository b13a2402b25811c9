/** One skill's folder: what its `SKILL.md` says, and which of its files may be read. */
import { readdirSync } from "node:fs";
import { basename, relative } from "node:path";
import { isInside } from "../../governance/paths/places.ts";
import { splitFrontMatter, switchIn } from "../../platform/front-matter.ts";
import { readText } from "../../platform/text.ts";
import type { Host } from "../host.ts";

export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly folder: string;
  readonly body: string;
  readonly isForModel: boolean;
}

export type Surroundings = Pick<Host, "places" | "home" | "mayRead" | "notify">;

/** As the format has it. */
const NAME = /^(?!.{65})[a-z\d]+(-[a-z\d]+)*$/;
const HIDDEN = "disable-model-invocation";
/** Real skills have a few hundred files at most. More is a folder of installed packages. */
const FILES_LISTED = 500;

/** Throws if the skill cannot be used. */
export function readSkill(folder: string, host: Surroundings): Skill {
  const { fields, body } = splitFrontMatter(readText(fileIn(folder, "SKILL.md", host)));
  const name = fields.get("name") || basename(folder);
  const description = fields.get("description")?.replace(/\s+/g, " ");
  if (!description) throw new Error('Its front matter has no "description".');
  if (name !== basename(folder) || !NAME.test(name)) {
    const rule = "like its folder, with only lowercase letters, digits and hyphens";
    host.notify(`The skill "${name}" should be named ${rule}.`);
  }
  const given = fields.get(HIDDEN) ?? "false";
  const isHidden = switchIn(given);
  if (isHidden === undefined) {
    const problem = `The skill "${name}" has "${HIDDEN}: ${given}", so the model does not see it.`;
    host.notify(`${problem} Write true or false.`);
  }
  return { name, description, folder, body: body.trim(), isForModel: isHidden === false };
}

/** The real path of a skill's file. Throws if it is not the skill's own, or is not to be read. */
export function fileIn(folder: string, name: string, host: Surroundings): string {
  const { places, home, mayRead } = host;
  const root = places.resolve(folder);
  const path = places.resolve(name, root);
  // The user's own skills may lie outside the workspace. A repository's may not lead out of it.
  const isUsers = !isInside(places, folder, places.workspace) || isInside(places, folder, home);
  // The rules deny all of Bridle's home, so there only hidden files are kept back.
  const isInHome = isUsers && isInside(places, root, home);
  const isHidden = /(^|\/)\./.test(relative(root, path));
  const isAllowed = isInHome ? !isHidden : mayRead(path, isUsers ? root : undefined);
  if (isInside(places, path, root) && isAllowed) return path;
  throw new Error(`${name} is outside the skill's folder, or the path rules forbid it.`);
}

export function instructionsOf({ folder, body }: Skill): string {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const others = names.filter((name) => /^[^.].*\.\w+$/.test(name) && name !== "SKILL.md");
  if (others.length === 0) return body;
  const listed = others.slice(0, FILES_LISTED);
  if (others.length > FILES_LISTED) listed.push(`and ${others.length - FILES_LISTED} more`);
  return `${body}\n\n[Its other files, in ${folder}: ${listed.join(", ")}]`;
}
