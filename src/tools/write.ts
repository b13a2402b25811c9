/**
 * The tools that change a file. Each works out the new bytes, and one function does the rest: keep
 * the old ones for undo, write atomically, and declare the call that puts them back.
 */
import { readFileSync, rmSync, statSync } from "node:fs";
import type { Places } from "../governance/scope/places.ts";
import { messageOf, ToolFailure } from "../kernel/outcome.ts";
import { defineTool, type Tool, type ToolContext } from "../kernel/tool.ts";
import { writeAtomic } from "../platform/atomic.ts";
import { encodingOf } from "../platform/text.ts";
import { keep, retrieve, sha256 } from "../platform/vault.ts";
import { diff } from "./diff.ts";
import { notAFile, onFile, PATH } from "./files.ts";
import { replaceIn } from "./replace.ts";

/** A file is changed in memory, and a model has no business with a larger one. */
export const LARGEST_EDIT = 64 * 1024 * 1024;

const WRITING = {
  risk: "L2",
  idempotent: false,
  timeoutMs: 30_000,
  maxConcurrent: 1,
  outputSchema: { type: "string" },
  access: ({ path }: { path: string }) => ({ writes: [path] }),
} as const;

/** Gives the folder that holds a session's former contents. Without one, nothing can be undone. */
export type Backups = (session: string) => string;

export function writingTools(places: Places, backups?: Backups): Tool[] {
  function change(
    tool: string,
    path: string,
    before: Buffer | undefined,
    after: Buffer,
    context: ToolContext,
  ): void {
    const real = places.resolve(path);
    const former = backups && before && keep(backups(context.session), before);
    writeAtomic(real, after);
    if (backups) context.undoWith(`undo_${tool}`, { path: real, expected: sha256(after), former });
  }
  const contentOf = (path: string): Buffer | undefined => bytesOf(places.resolve(path), path);

  function preview(path: string, changed: (before: Buffer) => Buffer): string {
    try {
      const before = contentOf(path) ?? Buffer.alloc(0);
      return diff(path, decode(before), decode(changed(before)));
    } catch (error) {
      return `As things stand, this will fail: ${messageOf(error)}`;
    }
  }

  const write = defineTool({
    name: "write_file",
    description: "Creates a file, with its folders, or replaces all that is in one.",
    inputSchema: {
      type: "object",
      properties: { path: PATH, content: { type: "string" } },
      required: ["path", "content"],
    },
    ...WRITING,
    preview: ({ path, content }) => preview(path, () => Buffer.from(content)),
    run: ({ path, content }, context) =>
      onFile(path, () => {
        if (path.endsWith("/")) throw notAFile(path, true);
        const [before, after] = [contentOf(path), Buffer.from(content)];
        change("write_file", path, before, after, context);
        return `${before ? "Replaced" : "Created"} ${path} (${after.length} bytes).`;
      }),
  });

  const edit = defineTool({
    name: "edit_file",
    description:
      'Replaces the exact text "old" with "new". It must occur once, unless "all" is set.',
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
    preview: (input) => preview(input.path, (before) => replaceIn(before, input).bytes),
    run: (input, context) =>
      onFile(input.path, () => {
        const before = contentOf(input.path);
        if (!before) return context.fail("not_found", `${input.path}: there is no such file.`);
        const { bytes, count } = replaceIn(before, input);
        change("edit_file", input.path, before, bytes, context);
        return `Made ${count} ${count === 1 ? "replacement" : "replacements"} in ${input.path}.`;
      }),
  });

  return [
    write,
    edit,
    ...(backups ? [write, edit].map(({ name }) => restorer(name, places, backups)) : []),
  ];
}

function restorer(undoFor: string, places: Places, backups: Backups): Tool {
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
        if (!now || sha256(now) !== expected) {
          const advice = 'It is left as it is. "undo skip" passes over this change.';
          return fail("changed", `${path} has changed since ${undoFor} wrote it. ${advice}`);
        }
        if (!former) rmSync(real);
        else writeAtomic(real, backup(backups(session), former));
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

/** Gives nothing if there is no such file. */
function bytesOf(real: string, path: string): Buffer | undefined {
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw notAFile(path, stats.isDirectory());
  if (stats && stats.size > LARGEST_EDIT) {
    throw new ToolFailure("too_large", `${path} is over ${LARGEST_EDIT} bytes. Use a command.`);
  }
  return stats && readFileSync(real);
}

function decode(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
