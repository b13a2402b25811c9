/** A command line as a tree: its simple commands, each with the commands that it starts in turn. */
import { conditionEvaluates, evaluatesText } from "./builtins.ts";
import { type Command, parseShell } from "./shell.ts";
import { MAX_NESTING, Unreadable } from "./shell-words.ts";
import { programOf, unwrap } from "./wrappers.ts";

export interface Invocation extends Command {
  /** The program's name, in lower case where the disk ignores case. */
  readonly program: string;
  readonly inner: readonly Invocation[];
}

export interface CommandLine {
  readonly text: string;
  readonly ignoreCase: boolean;
  readonly top: readonly Invocation[];
  /** The commands at every depth. Each comes before the ones that it starts. */
  readonly all: readonly Invocation[];
  /** Why it may start programs that are not in `all`. */
  readonly unreadable?: string;
  /** Whether it nests too deeply, or holds too many commands, to be read to its end. */
  readonly isTooLarge: boolean;
}

/** Wrappers can multiply the commands of a line. No person could review this many. */
const MAX_COMMANDS = 1_000;

export function readCommandLine(text: string, ignoreCase = false): CommandLine {
  const all: Invocation[] = [];
  let unreadable: string | undefined;
  let isTooLarge = false;

  function readScript(script: string, depth: number): Invocation[] {
    const parsed = parseShell(script);
    unreadable ??= parsed.unreadable;
    if (parsed.isTooLarge) isTooLarge = true;
    if (conditionEvaluates(parsed.commands)) unreadable ??= 'bash may evaluate text inside "[["';
    return parsed.commands.flatMap((command) => follow(command, depth));
  }

  function follow(command: Command, depth: number): Invocation[] {
    if (depth > MAX_NESTING || all.length >= MAX_COMMANDS) {
      unreadable ??= "it holds too many commands";
      isTooLarge = true;
      return [];
    }
    const inner: Invocation[] = [];
    const program = programOf(command.words, ignoreCase);
    if (evaluatesText(command))
      unreadable ??= "the shell may run its arguments or variables as code";
    const invocation = { ...command, program, nested: command.nested || depth > 0, inner };
    all.push(invocation);
    try {
      for (const started of unwrap(command.words, program)) {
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
  return { text, ignoreCase, top, all, unreadable, isTooLarge };
}
