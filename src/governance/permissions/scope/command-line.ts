/** A command line as a tree: its simple commands, each with the commands that it starts in turn. */
import { type Command, parseShell } from "./shell.ts";
import { MAX_NESTING, Unreadable } from "./shell-words.ts";
import { unwrap } from "./wrappers.ts";

export interface Invocation extends Command {
  readonly inner: readonly Invocation[];
}

export interface CommandLine {
  readonly top: readonly Invocation[];
  /** Those at every depth, each before the ones that it starts. */
  readonly all: readonly Invocation[];
  /** Why it may start more than that. */
  readonly unreadable?: string;
}

/** Wrappers can multiply the readings of a line. No line that a person could review has this many. */
const MAX_COMMANDS = 1_000;

export function readCommandLine(text: string): CommandLine {
  const all: Invocation[] = [];
  let unreadable: string | undefined;

  function readScript(script: string, depth: number): Invocation[] {
    const parsed = parseShell(script);
    unreadable ??= parsed.unreadable;
    return parsed.commands.flatMap((command) => follow(command, depth));
  }

  function follow(command: Command, depth: number): Invocation[] {
    if (depth > MAX_NESTING || all.length >= MAX_COMMANDS) {
      unreadable ??= "it holds too many commands";
      return [];
    }
    const inner: Invocation[] = [];
    const invocation = { ...command, nested: command.nested || depth > 0, inner };
    all.push(invocation);
    try {
      for (const started of unwrap(command.words)) {
        const bare = { ...command, assignments: [], redirects: [] };
        if (typeof started === "string") inner.push(...readScript(started, depth + 1));
        else inner.push(...follow({ ...bare, words: [...started] }, depth + 1));
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      unreadable ??= error.message;
    }
    return [invocation];
  }

  const top = readScript(text, 0);
  return { top, all, unreadable };
}
