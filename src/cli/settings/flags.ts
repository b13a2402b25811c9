/** The flags, as a table: the parser, the help and the environment variables are all read from it. */
import { parseArgs } from "node:util";
import { didYouMean } from "../../kernel/suggest.ts";

export interface Flag {
  /** The name of its value in the help. A flag without a value is a switch. */
  readonly value?: string;
  readonly repeats?: boolean;
  /** The setting that it sets. Such a flag has a variable too: `--max-turns`, `BRIDLE_MAX_TURNS`. */
  readonly setting?: string;
  /** The one command that it is for. */
  readonly command?: string;
  readonly help: string;
}

export const FLAGS = {
  prompt: { value: "TEXT", help: "run one prompt and exit (also -p)" },
  model: { value: "PROVIDER/ID", setting: "model", help: "the model, such as ollama/qwen3" },
  "base-url": { value: "URL", setting: "baseUrl", help: "where the first model is served" },
  fallback: {
    value: "PROVIDER/ID",
    repeats: true,
    setting: "fallback",
    help: "a model to fail over to",
  },
  script: { value: "FILE", help: "use the scripted model, with these turns" },
  tools: { value: "FILE", repeats: true, help: "add the tools that a module exports" },
  config: { value: "FILE", help: "read settings from this file too" },
  mode: { value: "MODE", setting: "mode", help: "plan, careful, default or auto" },
  role: { value: "ROLE", setting: "role", help: "reviewer, developer, or one of your own" },
  "max-turns": { value: "N", setting: "maxTurns", help: "stop a run after N turns" },
  "token-budget": { value: "N", setting: "tokenBudget", help: "stop a session at N tokens" },
  "output-schema": { value: "FILE", help: "the JSON Schema that an answer must fit" },
  knowledge: {
    value: "DIR",
    repeats: true,
    setting: "knowledge",
    help: "let the model search these documents",
  },
  agent: { value: "NAME", setting: "agent", help: "this agent's name in the mailbox" },
  session: { value: "NAME", help: "create or resume a session" },
  continue: { help: "resume this workspace's latest session" },
  json: { help: "print events as JSON Lines" },
  tool: { value: "NAME", command: "log", help: "only the calls of this tool" },
  status: { value: "STATUS", command: "log", help: "only the calls with this status" },
  risk: { value: "LEVEL", command: "log", help: "only the calls of this risk" },
  against: { value: "FILE", command: "eval", help: "settings to compare with" },
  threshold: { value: "RATE", command: "eval", help: "exit 1 below this pass rate" },
  help: { help: "show this (also -h)" },
  version: { help: "show the version" },
} as const satisfies Record<string, Flag>;

type ValueOf<F> = F extends { repeats: true }
  ? readonly string[]
  : F extends { value: string }
    ? string
    : true;
export type Flags = { readonly [Name in keyof typeof FLAGS]?: ValueOf<(typeof FLAGS)[Name]> };

export const FLAG_TABLE: ReadonlyMap<string, Flag> = new Map(Object.entries(FLAGS));
const SHORT: Record<string, string> = { prompt: "p", help: "h", version: "v" };
const OPTIONS = Object.fromEntries(
  [...FLAG_TABLE].map(([name, { value }]) => {
    const type = value ? "string" : "boolean";
    return [name, { type, ...(SHORT[name] && { short: SHORT[name] }) }] as const;
  }),
);

export interface Arguments {
  readonly flags: Flags;
  /** All that is no flag. */
  readonly words: readonly string[];
  /** Those of `words` that followed `--`. */
  readonly program: readonly string[];
}

/** Throws for a flag that is unknown, lacks its value, or is given twice. */
export function parseFlags(argv: readonly string[]): Arguments {
  // It is not strict, so that the messages can say what was probably meant.
  const { tokens, positionals } = parseArgs({
    args: [...argv],
    options: OPTIONS,
    strict: false,
    tokens: true,
  });
  const flags: Record<string, unknown> = {};
  for (const { name, rawName, value: given } of tokens.filter((each) => each.kind === "option")) {
    const flag = flagNamed(name, rawName);
    const value = flagValue(name, flag, given);
    if (name in flags && flag.value && !flag.repeats) throw new Error(`--${name} is given twice.`);
    flags[name] = flag.repeats ? [flags[name] ?? [], value].flat() : value;
  }
  const end = tokens.find(({ kind }) => kind === "option-terminator");
  return { flags, words: positionals, program: end ? argv.slice(end.index + 1) : [] };
}

function flagNamed(name: string, word: string): Flag {
  const flag = FLAG_TABLE.get(name);
  if (flag) return flag;
  const names = [...FLAG_TABLE.keys()].map((known) => `--${known}`);
  const hint = didYouMean(name, names);
  throw new Error(`There is no flag ${word}.${hint || " --help lists them."}`);
}

function flagValue(name: string, flag: Flag, value: string | undefined): string | true {
  if (!flag.value) {
    if (value !== undefined) throw new Error(`--${name} takes no value.`);
    return true;
  }
  // In `--model --json`, the value has been forgotten.
  if (value?.trim() && !/^--[a-z-]+$/.test(value)) return value;
  throw new Error(`--${name} needs a value: --${name} ${flag.value}`);
}
