/** The help texts. One long list hides what a reader wants, so its rows are grouped by task. */

import { EXTENSIONS } from "../settings/extensions.ts";
import { FLAG_TABLE } from "../settings/flags.ts";
import { indent, table } from "../terminal/style.ts";
import { COMMANDS, type CommandName, commandNamed } from "./table.ts";

/** A flag that is for one command follows that command. Whatever is not named here comes last. */
const TASKS = {
  "Get started": "demo init trust help --help --version",
  "Choose a model": "model --model --base-url --fallback --script",
  "Run a prompt": "--prompt --output-schema --json --max-turns --token-budget",
  "Set the rules": "config mode explain replay --config --mode --role",
  "Work in a session":
    "approve reject undo output usage compact clear resume sessions log --session --continue",
  "Add and test tools": "tools doctor check eval --tools",
};

/** What `help COMMAND` adds to the command's row. */
const DETAILS: Readonly<Record<CommandName, string>> = {
  help: "For example: help undo",
  demo: "It needs no model and no key.",
  tools: "enable and disable work only in the REPL, and last until you leave it.",
  explain: `It runs nothing. CALL is a tool's name and its arguments: read_file {"path": ".env"}`,
  check: 'FILE is JSON Lines. Each line has "tools" and "calls". No tool runs.',
  doctor: "It names what to add, and exits 1 if a tool has fewer than 7 points of 9.",
  approve: "ID is needed if several calls wait. Give the same --tools and model as before.",
  reject: "ID is needed if several calls wait. The model is told the REASON.",
  resume: "Give the same --tools and model as before.",
  undo: "A file that has changed since is left alone. skip passes over that change.",
  compact: "Old tool output is removed first. Then old turns are summarised.",
  clear: "It works only in the REPL. The old session stays stored.",
  output: "NUMBER is the call's number. The default is the latest call.",
  mode: "It works only in the REPL. MODE is plan, careful, default or auto.",
  usage: "The count is for one session. It is an estimate if the provider gives none.",
  model: "Switching works only in the REPL. In a shell, use --model.",
  config: 'It also lists the settings that wait for "trust".',
  init: 'It writes .bridle/settings.json, unless that exists. Read it, then run "trust".',
  trust: "Trust ends when the settings or plugins change. revoke ends it now.",
  sessions: 'It lists those of every workspace. This workspace is shown as ".".',
  log: "The default is this workspace's latest session. It exits 1 if that is damaged.",
  replay: "No tool runs. It exits 1 if a verdict would change. Try it with --config or --role.",
  eval: "FILE is JSON Lines, with one task on each line.",
  serve: "An MCP client starts it, and talks to it on standard input and output.",
};

export function usage(): string {
  const ways = [
    ["bridle [flags]", "start the REPL"],
    ["bridle -p PROMPT [flags]", "run one prompt"],
    ["bridle COMMAND [flags]", "run one command; in the REPL it is /COMMAND"],
  ];
  const flags = [...FLAG_TABLE].flatMap(([name, { command }]) => (command ? [] : `--${name}`));
  return [
    "Bridle: a model proposes tool calls, and the harness decides what they may do.",
    indent(table(ways)),
    byTask([...COMMANDS.keys(), ...flags], rowsFor),
    "Exit codes: 0 done, 1 stopped or failed, 2 bad usage or settings, 3 awaiting approval,\n" +
      "130 interrupted, 141 standard output was closed.",
  ].join("\n\n");
}

export function commandList(prefix: string): string {
  return byTask([...COMMANDS.keys()], (name) => rowsFor(name, prefix).slice(0, 1));
}

/** Throws if there is no such command. */
export function commandHelp(name: string, prefix: string): string {
  const key = EXTENSIONS.find(({ command }) => command?.name === name)?.key;
  const details = key ? `The setting for it is "${key}".` : DETAILS[name as CommandName];
  return `${table(rowsFor(name, prefix))}\n\n${details}`;
}

function byTask(names: readonly string[], rowsOf: (name: string) => string[][]): string {
  const tasks = Object.entries(TASKS).map(([task, list]) => ({ task, members: list.split(" ") }));
  const rest = names.filter((name) => !tasks.some(({ members }) => members.includes(name)));
  return [...tasks, { task: "Extend and connect", members: rest }]
    .map(({ task, members }) => ({ task, shown: members.filter((name) => names.includes(name)) }))
    .filter(({ shown }) => shown.length > 0)
    .map(({ task, shown }) => `${task}:\n${indent(table(shown.flatMap((name) => rowsOf(name))))}`)
    .join("\n\n");
}

/** The row of a flag, or the row of a command and those of its own flags. */
function rowsFor(name: string, prefix = ""): string[][] {
  const flag = name.startsWith("--") && FLAG_TABLE.get(name.slice(2));
  if (flag) return [[`${prefix}${name} ${flag.value ?? ""}`, flag.help]];
  const { usage = "", help } = commandNamed(name);
  const own = [...FLAG_TABLE].filter(([, { command }]) => command === name);
  return [
    [`${prefix}${name} ${usage}`, help],
    ...own.flatMap(([key]) => rowsFor(`--${key}`, "  ")),
  ];
}
