/** One table serves `/name` in the REPL, `bridle name` in a shell, and the help texts. */
import { didYouMean } from "../../kernel/suggest.ts";
import { EXTENSIONS } from "../settings/extensions.ts";
import { FLAG_TABLE, type Flags } from "../settings/flags.ts";

export interface Command {
  readonly usage?: string;
  readonly help: string;
  /** Its text may hold flags. */
  readonly takesFlags?: boolean;
  /** It runs tools or a model, so it cannot run while a question is open. */
  readonly startsWork?: boolean;
}

const TABLE = {
  help: { usage: "[COMMAND]", help: "list the commands, or explain one" },
  demo: { help: "watch the rules govern a scripted refund assistant", startsWork: true },
  tools: { usage: "[enable|disable NAME]", help: "list the tools" },
  explain: { usage: "CALL", help: "say what would happen to a call" },
  check: { usage: "FILE", help: "check that the calls in a file are well formed" },
  doctor: { usage: "[TOOL]", help: "score how ready each tool is" },
  approve: { usage: "[ID]", help: "let a waiting call run" },
  reject: { usage: "[ID] [REASON]", help: "refuse a waiting call" },
  resume: { help: "continue a run that a crash interrupted", startsWork: true },
  undo: { usage: "[skip]", help: "take back the last change", startsWork: true },
  compact: { help: "shorten the history now", startsWork: true },
  clear: { help: "start a new session", startsWork: true },
  output: { usage: "[NUMBER]", help: "show all of a call's result" },
  mode: { usage: "[MODE]", help: "show or switch the mode" },
  usage: { help: "show the tokens spent" },
  model: { usage: "[PROVIDER/ID]", help: "show or switch the model" },
  config: { help: "show each setting and where it is from" },
  init: { help: "create a settings file for this workspace" },
  trust: { usage: "[revoke]", help: "accept this workspace's own settings" },
  sessions: { help: "list the sessions" },
  log: { usage: "[SESSION]", help: "show a session and verify its journal", takesFlags: true },
  replay: {
    usage: "[SESSION]",
    help: "judge a session's calls by today's rules",
    takesFlags: true,
  },
  eval: { usage: "FILE", help: "score a set of tasks", takesFlags: true, startsWork: true },
  serve: {
    usage: "[-- COMMAND…]",
    help: "be an MCP server, or govern the one that COMMAND starts",
    startsWork: true,
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof TABLE;

export const COMMANDS: ReadonlyMap<string, Command> = new Map([
  ...Object.entries<Command>(TABLE),
  ...EXTENSIONS.flatMap(({ command }) => (command ? [[command.name, command] as const] : [])),
]);

/** Throws if there is none. `more` are further names to suggest. */
export function commandNamed(name: string, more: Iterable<string> = []): Command {
  const command = COMMANDS.get(name);
  if (command) return command;
  const hint = didYouMean(name, [...COMMANDS.keys(), ...more]);
  throw new Error(`There is no command "${name.slice(0, 80)}".${hint || ' "help" lists them.'}`);
}

/** Throws for a missing argument, and for a flag or an argument that the command would ignore. */
export function checkUse(name: string | undefined, text: string, flags: Flags): void {
  for (const flag of Object.keys(flags)) {
    const owner = FLAG_TABLE.get(flag)?.command;
    if (owner && owner !== name) throw new Error(`--${flag} is only for the "${owner}" command.`);
  }
  const { usage = "" } = COMMANDS.get(name ?? "") ?? {};
  const isMissing = text === "" && /^[A-Z]/.test(usage);
  if (isMissing || (text !== "" && usage === "")) throw new Error(`Usage: ${name} ${usage}`.trim());
}
