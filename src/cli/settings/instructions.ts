/** The part of the system prompt that is about the workspace. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../extensions/host.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { readText } from "../../platform/text.ts";
import { cut } from "../../session/cut.ts";

/** In characters. The file goes with every request, so a long one costs on every turn. */
const LONGEST_INSTRUCTIONS = 32_000;

export function instructions(host: Pick<Host, "places" | "mayRead" | "mask" | "notify">): string {
  const { places, mayRead, mask, notify } = host;
  const where = `The workspace is ${places.workspace}.`;
  const path = join(places.workspace, "AGENTS.md");
  if (!existsSync(path)) return where;
  try {
    // The file comes from the repository, and could be a symlink to a private key.
    if (!mayRead(path)) throw new Error("The path rules forbid reading it.");
    const text = mask(readText(path));
    if (text.length > LONGEST_INSTRUCTIONS) {
      notify(`AGENTS.md is cut to ${LONGEST_INSTRUCTIONS} characters.`);
    }
    return `${where} Its AGENTS.md says:\n\n${cut(text, LONGEST_INSTRUCTIONS)}`;
  } catch (error) {
    notify(`AGENTS.md is left out. ${messageOf(error)}`);
    return where;
  }
}
