/** Reads a page of a text file, and says where the next one begins. */

import { statSync } from "node:fs";
import type { Places } from "../../governance/paths/places.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import type { Tool, ToolContext } from "../../kernel/tool.ts";
import { isText } from "../../platform/text.ts";
import { bytesOf, fileLines, LARGEST_EDIT, locate, onFile, PATH } from "./files.ts";
import { READING } from "./guards.ts";
import { missingFile } from "./missing.ts";
import type { Seen } from "./seen.ts";

const PAGE_LINES = 2_000;
/** Left free on a page for the remarks at its end. */
const REMARK_LENGTH = 150;
const NOT_UTF8 = "[This file is not UTF-8. Each \uFFFD stands for bytes that could not be read.]";

export function readFile(places: Places, seen: Seen): Tool {
  return defineTool({
    name: "read_file",
    description: "Reads a text file.",
    inputSchema: {
      type: "object",
      properties: {
        path: PATH,
        offset: { type: "integer", minimum: 0, description: "First line, from 1" },
        limit: { type: "integer", minimum: 1, description: "Line count" },
      },
      required: ["path"],
    },
    ...READING,
    retries: 0,
    timeoutMs: 60_000,
    maxConcurrent: 8,
    access: ({ path }) => ({ reads: [path] }),
    run: ({ path, offset = 1, limit = PAGE_LINES }, context) =>
      onFile(path, async () => {
        const real = locate(places, path, context);
        if (!statSync(real, { throwIfNoEntry: false }))
          throw await missingFile("read_file", places, path, context);
        // Taken first, so that a change made during the read counts as unseen.
        const bytes = statSync(real).size > LARGEST_EDIT ? undefined : bytesOf(real, path);
        const page = await pageOf(real, { path, offset, limit }, context);
        // A later page does not show what has changed in an earlier one.
        if (offset <= 1 || !seen.get(context, real)) seen.set(context, real, bytes);
        const isExact = bytes ? isText(bytes) : !page.includes("\uFFFD");
        return isExact ? page : `${page}\n${NOT_UTF8}`;
      }),
  });
}

async function pageOf(
  real: string,
  { path, offset, limit }: { path: string; offset: number; limit: number },
  { signal, maxOutput, fail }: ToolContext,
): Promise<string> {
  const page: string[] = [];
  let room = maxOutput - REMARK_LENGTH;
  let number = 0;
  for await (const lines of fileLines(real, path, signal)) {
    for (const line of lines) {
      if (++number < offset) continue;
      room -= line.length + 1;
      // A line that is too long for a page goes alone, and is cut like any large result.
      if (page.length === limit || (room < 0 && page.length > 0)) {
        return `${page.join("\n")}\n[There is more. Read on with "offset": ${number}.]`;
      }
      page.push(line);
    }
  }
  if (page.length > 0 || offset <= 1) return page.join("\n");
  throw fail("past_end", `${path} has ${number} lines, so there is no line ${offset}.`);
}
