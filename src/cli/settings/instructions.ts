/** The part of the system prompt that is about the workspace. */
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Host } from "../../extensions/host.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { cut } from "../../kernel/text.ts";
import { foldersFromRoot } from "../../platform/repository.ts";
import { readText } from "../../platform/text.ts";

/** In characters. The file goes with every request, so a long one costs on every turn. */
const LONGEST_INSTRUCTIONS = 32_000;

/** Of these, a folder's first counts. */
const NAMES = ["AGENTS.md", "CLAUDE.md"];

type Reader = Pick<Host, "places" | "mayRead" | "mask" | "notify">;

/** The nearest file comes last, so that it can overrule the repository's. */
export function instructions(host: Reader): string {
  const { workspace } = host.places;
  const parts = foldersFromRoot(workspace)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)).find(existsSync) ?? [])
    .flatMap((path) => quoted(path, host) ?? []);
  return `The workspace is ${workspace}. ${parts.join("\n\n")}`.trimEnd();
}

function quoted(path: string, { places, mayRead, mask, notify }: Reader): string | undefined {
  const name = relative(places.workspace, path);
  try {
    // The file comes from the repository, and could be a symlink to a private key.
    if (!mayRead(path, dirname(path))) throw new Error("The path rules forbid reading it.");
    const text = mask(readText(path));
    if (text.length > LONGEST_INSTRUCTIONS) {
      notify(`${name} is cut to ${LONGEST_INSTRUCTIONS} characters.`);
    }
    return `Its ${name} says:\n\n${cut(text, LONGEST_INSTRUCTIONS)}`;
  } catch (error) {
    notify(`${name} is left out. ${messageOf(error)}`);
    return undefined;
  }
}
