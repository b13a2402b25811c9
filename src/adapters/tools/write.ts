/**
 * The tools that change a file. Each works out the new bytes, and one function does the rest: keep
 * the old ones for undo, declare the call that puts them back, and write atomically.
 */

import type { Places } from "../../governance/paths/places.ts";
import type { Mask } from "../../governance/secrets/index.ts";
import { MASK } from "../../governance/secrets/private-keys.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import { messageOf, ToolFailure } from "../../kernel/outcome.ts";
import type { Tool, ToolContext } from "../../kernel/tool.ts";
import { writeAtomic } from "../../platform/atomic.ts";
import { sha256 } from "../../platform/hash.ts";
import { decode } from "../../platform/text.ts";
import { keep } from "../../platform/vault.ts";
import { diff } from "./diff.ts";
import { bytesOf, locate, maskOf, notAFile, onFile, PATH, refuseLarge, WRITING } from "./files.ts";
import { missingFile } from "./missing.ts";
import { replaceIn } from "./replace.ts";
import { type Backups, restorer } from "./restore.ts";
import { rewrite } from "./rewrite.ts";
import type { Seen } from "./seen.ts";

export function writingTools(places: Places, seen: Seen, backups?: Backups): Tool[] {
  async function change(
    tool: string,
    path: string,
    before: Buffer | undefined,
    after: Buffer,
    context: ToolContext,
  ): Promise<void> {
    const real = places.resolve(path);
    refuseLarge("The result", after.length);
    if (before) refuseMasked(path, decode(before), decode(after), maskOf(context));
    const former = backups && before && keep(backups(context.session), before);
    // Declared first, so that a kill during the write still leaves a way back.
    const undo = { path: real, expected: sha256(after), former };
    if (backups) await context.undoWith(`undo_${tool}`, undo);
    context.signal.throwIfAborted();
    const now = bytesOf(real, path);
    if (now && before ? !now.equals(before) : now !== before) {
      throw new ToolFailure(
        "changed",
        `${path} changed while it was being written. Read it again.`,
      );
    }
    writeAtomic(real, after);
    seen.follow(context, real, before, after);
  }

  function preview(input: { path: string }, changed: (before: Buffer) => Buffer): string {
    const { path } = input;
    try {
      const before = bytesOf(places.resolve(path), path) ?? Buffer.alloc(0);
      return diff(path, decode(before), decode(changed(before)));
    } catch (error) {
      // The file may change before the answer comes, and then the call does run.
      const call = JSON.stringify(input, null, 2);
      return `As things stand, this will fail: ${messageOf(error)}\n${call}`;
    }
  }

  const write = defineTool({
    name: "write_file",
    description: "Creates or overwrites a file.",
    inputSchema: {
      type: "object",
      properties: { path: PATH, content: { type: "string" } },
      required: ["path", "content"],
    },
    ...WRITING,
    preview: (input) => preview(input, (before) => rewrite(input.path, before, input.content)),
    run: ({ path, content }, context) =>
      onFile(path, async () => {
        if (path.endsWith("/")) throw notAFile(path, true);
        const real = locate(places, path, context);
        const before = bytesOf(real, path);
        const known = seen.get(context, real);
        if (before && known && known !== sha256(before)) {
          const advice = "Read it again from its start, and keep those changes.";
          return context.fail("changed", `${path} has changed since you read it. ${advice}`);
        }
        const after = rewrite(path, before ?? Buffer.alloc(0), content, known !== undefined);
        await change("write_file", path, before, after, context);
        return `${before ? "Replaced" : "Created"} ${path} (${after.length} bytes).`;
      }),
  });

  const edit = defineTool({
    name: "edit_file",
    description: "Replaces the exact text old with new. It must occur once, unless all is set.",
    inputSchema: {
      type: "object",
      properties: {
        path: PATH,
        old: { type: "string", minLength: 1 },
        new: { type: "string" },
        all: { type: "boolean" },
      },
      required: ["path", "old", "new"],
    },
    ...WRITING,
    preview: (input) => preview(input, (before) => replaceIn(before, input).bytes),
    run: (input, context) =>
      onFile(input.path, async () => {
        const before = bytesOf(locate(places, input.path, context), input.path);
        if (!before) throw await missingFile("edit_file", places, input.path, context);
        const { bytes, count } = replaceIn(before, input, maskOf(context));
        await change("edit_file", input.path, before, bytes, context);
        return `Made ${count} ${count === 1 ? "replacement" : "replacements"} in ${input.path}.`;
      }),
  });

  return [
    write,
    edit,
    ...(backups ? [write, edit].map(({ name }) => restorer(name, places, seen, backups)) : []),
  ];
}

/** The marker may have come from another session, so this goes by what the file holds. */
function refuseMasked(path: string, before: string, after: string, mask: Mask): void {
  if (after.split(MASK).length <= before.split(MASK).length) return;
  if (mask(before) === before) return;
  const problem = `${path} holds a secret that you were shown as ${MASK}, and this would overwrite it.`;
  throw new ToolFailure("masked", `${problem} Use edit_file on the text around it.`);
}
