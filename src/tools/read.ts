/** Reads a page of a text file, and says where the next one begins. */

import type { Places } from "../governance/permissions/scope/places.ts";
import { defineTool, type Tool } from "../kernel/tool.ts";
import { fileLines, onFile, PATH } from "./files.ts";
import { READING } from "./guards.ts";

const PAGE_LINES = 2_000;
/** Left free on a page for the remark at its end. */
const REMARK_LENGTH = 100;

export function readFile(places: Places): Tool {
  return defineTool({
    name: "read_file",
    description: "Reads a text file, a page at a time.",
    inputSchema: {
      type: "object",
      properties: {
        path: PATH,
        offset: { type: "integer", minimum: 0, description: "The first line, counted from 1." },
        limit: { type: "integer", minimum: 1, description: "How many lines." },
      },
      required: ["path"],
    },
    ...READING,
    retries: 0,
    timeoutMs: 60_000,
    maxConcurrent: 8,
    access: ({ path }) => ({ reads: [path] }),
    run: ({ path, offset = 1, limit = PAGE_LINES }, { signal, maxOutput, fail }) =>
      onFile(path, async () => {
        const page: string[] = [];
        let room = maxOutput - REMARK_LENGTH;
        let number = 0;
        for await (const lines of fileLines(places.resolve(path), path, signal)) {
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
        return fail("past_end", `${path} has ${number} lines, so there is no line ${offset}.`);
      }),
  });
}
