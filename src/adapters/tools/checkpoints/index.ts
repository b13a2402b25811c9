/** Where checkpoints meet the tools: around a command, and in the tool that takes one back. */
import { basename, dirname } from "node:path";
import type { Places, Reach } from "../../../governance/paths/index.ts";
import type { Noting } from "../../../governance/undo/index.ts";
import { messageOf, ToolFailure } from "../../../kernel/outcome.ts";
import { revealed } from "../../../kernel/text.ts";
import type { ToolContext } from "../../../kernel/tool.ts";
import { sha256 } from "../../../platform/hash.ts";
import { programIn, safePath } from "../../../platform/programs.ts";
import { someOf } from "../../../schema/words.ts";
import type { Backups } from "../restore.ts";
import { Checkpoints } from "./checkpoints.ts";
import { namesOf } from "./difference.ts";
import { putBack } from "./put-back.ts";
import { excessOf, look } from "./snapshot.ts";

type Context = ToolContext & Partial<Reach> & Partial<Noting>;

/** The input of the call that takes a command back. */
export interface CommandUndo {
  readonly checkpoint: string;
  readonly command: string;
  readonly isConfined?: boolean;
}

/** A session's list of its files is some megabytes, and is quick to make again. */
const SESSIONS_REMEMBERED = 16;

export class Reversal {
  readonly #places: Places;
  readonly #backups: Backups;
  readonly #bySession = new Map<string, Checkpoints>();
  #problem: { readonly text?: string } | undefined;

  constructor(places: Places, backups: Backups) {
    this.#places = places;
    this.#backups = backups;
  }

  /** Why no checkpoint can be taken, as far as is known. Each attempt brings it up to date. */
  get problem(): string | undefined {
    const { workspace } = this.#places;
    const hasGit = (): boolean =>
      programIn(safePath(process.env.PATH, [workspace]), "git") !== undefined;
    this.#problem ??= { text: hasGit() ? excessOf(look(workspace, {})) : "git is not on PATH" };
    return this.#problem.text;
  }

  /** Runs a command between two looks at the files, and declares its undo. */
  async around<T>(
    undo: Omit<CommandUndo, "checkpoint">,
    context: Context,
    run: () => Promise<T>,
  ): Promise<T> {
    const checkpoint = sha256(context.callId).slice(0, 32);
    // The rules let a confined command run unasked only because it was going to be reversible.
    const isPromised = undo.isConfined && this.problem === undefined;
    let finish: Awaited<ReturnType<Checkpoints["take"]>>;
    try {
      finish = await this.#of(context).take(checkpoint, context.pathMap?.(), context.signal);
      this.#problem = {};
    } catch (error) {
      context.signal.throwIfAborted();
      this.#problem = { text: messageOf(error) };
      if (!isPromised) return run();
      const problem = `The command did not run, because no checkpoint can be taken: ${this.problem}.`;
      throw new ToolFailure(
        "no_checkpoint",
        `${problem} Call it again, and the user will be asked.`,
      );
    }
    try {
      await context.undoEvenIfFailed?.("undo_run_command", { ...undo, checkpoint });
      return await run();
    } finally {
      // Without the comparison, undo still has the checkpoint itself.
      const difference = await finish().catch(() => undefined);
      const paths = difference && [...namesOf(difference.changes), ...difference.stays];
      if (paths && (paths.length > 0 || undo.isConfined)) context.noteChanges?.(paths);
    }
  }

  /** Fails if a path has to be left as it is. Trying again then does only what remains. */
  async takeBack(
    { checkpoint, command, isConfined }: CommandUndo,
    context: Context,
  ): Promise<string> {
    const checkpoints = this.#of(context);
    const map = context.pathMap?.();
    const what = `The command ${JSON.stringify(command)}`;
    const recorded = await checkpoints.recorded(checkpoint, map);
    if (!recorded) return `${what} cannot be undone: its checkpoint has been deleted.`;

    // The path itself may be a symlink, which is replaced and not followed.
    const mayWrite = (path: string): boolean =>
      map?.at(dirname(path)).into(basename(path)).may === "write" || map?.at(path).may === "write";
    const where = { places: this.#places, store: checkpoints.store, mayWrite };
    const { done, kept, left } = await putBack(recorded.changes, where);
    const why = recorded.isPartial ? "Bridle was stopped while it ran" : "no checkpoint holds them";
    const lines = [
      done.length > 0 && `${what} is undone in ${listOf(namesOf(done))}.`,
      recorded.changes.length === 0 && `${what} cannot be undone: it changed no recorded file.`,
      recorded.changes.length > 0 &&
        done.length + kept.length + left.size === 0 &&
        `${what} is already undone.`,
      kept.length > 0 &&
        `These new folders stay, since they are not empty: ${listOf(namesOf(kept))}.`,
      recorded.stays.length > 0 &&
        `These stay as they are, since ${why}: ${listOf(recorded.stays)}.`,
      !isConfined && "What it did outside the workspace, or to a repository, stays.",
    ].filter((line) => line !== false);
    if (left.size === 0) return lines.join(" ");
    const reasons = listOf([...left].map(([path, reason]) => `${path} (${reason})`));
    const advice = `${what} is not undone in ${reasons}. "undo skip" passes over the rest.`;
    throw new ToolFailure("changed", [...lines, advice].join(" "));
  }

  #of({ session }: ToolContext): Checkpoints {
    const known = this.#bySession;
    const own = known.get(session) ?? new Checkpoints(this.#backups(session), this.#places);
    known.delete(session);
    known.set(session, own);
    const [oldest = session] = known.keys();
    if (known.size > SESSIONS_REMEMBERED) known.delete(oldest);
    return own;
  }
}

/** A file's name may hold a line break, or a character that cannot be seen. */
function listOf(names: readonly string[]): string {
  return revealed(someOf(names)).replaceAll("\n", "\\n");
}
