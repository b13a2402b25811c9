/** One table serves `/name` in the REPL and `bridle name` in a shell. A command loads when it is used. */

import { didYouMean } from "../../kernel/suggest.ts";
import type { App } from "../app.ts";
import { EXTENSIONS } from "../settings/extensions.ts";
import { FLAG_TABLE, type Flags } from "../settings/flags.ts";

/** `text` is what followed the command's name. Gives the exit code; nothing means 0. */
export type Action = (app: App, text: string, flags: Flags) => Promise<number | undefined>;

export interface Command {
  readonly usage?: string;
  readonly help: string;
  /** Its text may hold flags. */
  readonly takesFlags?: boolean;
  /** It runs tools or a model, so it cannot run while a question is open. */
  readonly startsWork?: boolean;
  load(): Promise<Action>;
}

const inspect = () => import("./inspect.ts");
const session = () => import("./session.ts");
const records = () => import("./records.ts");
const extensions = () => import("./extensions.ts");
const setup = () => import("./setup.ts");

const TABLE: Readonly<Record<string, Command>> = {
  help: { help: "list the commands", load: async () => (await setup()).help },
  demo: {
    startsWork: true,
    help: "watch a scripted refund assistant be kept in line",
    load: async () => (await import("./demo.ts")).demo,
  },
  tools: {
    usage: "[enable|disable NAME]",
    help: "list the tools",
    load: async () => (await inspect()).tools,
  },
  explain: {
    usage: "CALL",
    help: "say what would happen to a call",
    load: async () => (await inspect()).explain,
  },
  check: {
    usage: "FILE",
    help: "put a file of calls to the gate",
    load: async () => (await import("./check.ts")).check,
  },
  doctor: {
    usage: "[TOOL]",
    help: "score how ready each tool is",
    load: async () => (await import("./doctor.ts")).doctor,
  },
  approve: {
    usage: "[ID]",
    help: "let a waiting call run",
    load: async () => (await session()).approve,
  },
  reject: {
    usage: "[ID] [REASON]",
    help: "refuse a waiting call",
    load: async () => (await session()).reject,
  },
  resume: {
    startsWork: true,
    help: "carry on a run that a crash cut off",
    load: async () => (await session()).resume,
  },
  undo: {
    startsWork: true,
    usage: "[skip]",
    help: "take back the last change",
    load: async () => (await session()).undo,
  },
  compact: {
    startsWork: true,
    help: "shorten the history now",
    load: async () => (await session()).compact,
  },
  usage: { help: "show the tokens spent", load: async () => (await session()).usage },
  model: {
    usage: "[PROVIDER/ID]",
    help: "show or switch the model",
    load: async () => (await setup()).model,
  },
  config: {
    help: "show each setting and where it is from",
    load: async () => (await setup()).config,
  },
  trust: {
    usage: "[revoke]",
    help: "accept this workspace's own settings",
    load: async () => (await setup()).trust,
  },
  sessions: { help: "list the sessions", load: async () => (await records()).sessions },
  log: {
    usage: "[SESSION]",
    help: "show a session and verify its journal",
    takesFlags: true,
    load: async () => (await records()).log,
  },
  replay: {
    usage: "[SESSION]",
    help: "put a session's calls to today's rules",
    takesFlags: true,
    load: async () => (await records()).replay,
  },
  eval: {
    startsWork: true,
    usage: "FILE",
    help: "score a set of tasks",
    takesFlags: true,
    load: async () => (await import("./eval.ts")).evaluate,
  },
  serve: {
    startsWork: true,
    help: "be an MCP server for the governed tools",
    load: async () => (await extensions()).serve,
  },
};

const LISTINGS = EXTENSIONS.flatMap(({ key, command }): [string, Command][] =>
  command
    ? [[command.name, { ...command, load: async () => (await extensions()).listing(key) }]]
    : [],
);

export const COMMANDS: ReadonlyMap<string, Command> = new Map([
  ...Object.entries(TABLE),
  ...LISTINGS,
]);

/** Throws if there is none. `more` are further names to suggest. */
export function commandNamed(name: string, more: Iterable<string> = []): Command {
  const command = COMMANDS.get(name);
  if (command) return command;
  const hint = didYouMean(name, [...COMMANDS.keys(), ...more]);
  throw new Error(`There is no command "${name.slice(0, 80)}".${hint || ' "help" lists them.'}`);
}

/** Throws for what a command would otherwise ignore. */
export function checkUse(name: string | undefined, text: string, flags: Flags): void {
  for (const flag of Object.keys(flags)) {
    const owner = FLAG_TABLE.get(flag)?.command;
    if (owner && owner !== name) throw new Error(`--${flag} is only for the "${owner}" command.`);
  }
  const { usage = "" } = COMMANDS.get(name ?? "") ?? {};
  const isMissing = text === "" && /^[A-Z]/.test(usage);
  if (isMissing || (text !== "" && usage === "")) throw new Error(`Usage: ${name} ${usage}`.trim());
}
