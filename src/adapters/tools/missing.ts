/** A model that is told only "no such file" gives up, so the message says what to call next. */

import { basename } from "node:path";
import type { Places } from "../../governance/paths/places.ts";
import { ToolFailure } from "../../kernel/outcome.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { Walk } from "./walk.ts";

/** A hint is not worth a walk through a large repository. A batch is a thousand names. */
const BATCHES_SEARCHED = 5;

export async function missingFile(
  tool: string,
  places: Places,
  path: string,
  context: ToolContext,
): Promise<ToolFailure> {
  const namesake = await namesakeOf(path, new Walk(places, context), places.workspace);
  const message = namesake
    ? `${path} is not there, but ${namesake} is. Call ${tool} with the path ${JSON.stringify(namesake)}.`
    : `${path}: there is no such file. Call list_files to see which files there are.`;
  return new ToolFailure("not_found", message);
}

/** The first file of the same name in another folder, among those that may be read. */
async function namesakeOf(path: string, walk: Walk, start: string): Promise<string | undefined> {
  let searched = 0;
  for await (const files of walk.batches(start)) {
    const found = files.find((file) => basename(file) === basename(path));
    if (found) return walk.shown(found);
    if (++searched === BATCHES_SEARCHED) break;
  }
  return undefined;
}
