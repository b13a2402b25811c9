/** The tool behind `undo` for a file. It puts back exact bytes, and never over somebody else's change. */

import { rmSync } from "node:fs";
import type { Places } from "../../governance/paths/places.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import { messageOf, ToolFailure } from "../../kernel/outcome.ts";
import type { Tool } from "../../kernel/tool.ts";
import { writeAtomic } from "../../platform/atomic.ts";
import { sha256 } from "../../platform/hash.ts";
import { retrieve } from "../../platform/vault.ts";
import { bytesOf, onFile, PATH, WRITING } from "./files.ts";
import type { Seen } from "./seen.ts";

/** Gives the folder that holds a session's former contents. Without one, nothing can be undone. */
export type Backups = (session: string) => string;

export function restorer(undoFor: string, places: Places, seen: Seen, backups: Backups): Tool {
  return defineTool({
    name: `undo_${undoFor}`,
    description: "Puts back what a file held, if nobody has changed it since.",
    inputSchema: {
      type: "object",
      properties: { path: PATH, expected: { type: "string" }, former: { type: "string" } },
      required: ["path", "expected"],
    },
    ...WRITING,
    undoFor,
    preview: ({ path, former }) => (former ? `Put back what ${path} held.` : `Delete ${path}.`),
    run: ({ path, expected, former }, { session, fail }) =>
      onFile(path, () => {
        const real = places.resolve(path);
        const now = bytesOf(real, path);
        // So it is if the write was cut off before it changed anything.
        if ((now && sha256(now)) === former) return `${path} is already as it was.`;
        if (!now || sha256(now) !== expected) {
          const advice = 'It is left as it is. "undo skip" passes over this change.';
          return fail("changed", `${path} has changed since ${undoFor} wrote it. ${advice}`);
        }
        const restored = former ? backup(backups(session), former) : undefined;
        if (restored) writeAtomic(real, restored);
        else rmSync(real);
        seen.follow({ session }, real, now, restored);
        return former ? `Restored ${path}.` : `Removed ${path}, which ${undoFor} had created.`;
      }),
  });
}

function backup(vault: string, hash: string): Buffer {
  try {
    return retrieve(vault, hash);
  } catch (error) {
    throw new ToolFailure("no_backup", `The file is left as it is: ${messageOf(error)}.`);
  }
}
