/** The help texts, made from the tables of commands and flags. */

import { FLAG_TABLE } from "../settings/flags.ts";
import { indent, table } from "../terminal/style.ts";
import { COMMANDS } from "./table.ts";

export function usage(): string {
  const flags = [...FLAG_TABLE].map(([name, { value = "", command, help }]) => [
    `--${name} ${value}`,
    command ? `${command}: ${help}` : help,
  ]);
  const ways = [
    ["bridle [flags]", "start the REPL"],
    ["bridle -p PROMPT [flags]", "run one prompt"],
    ["bridle COMMAND [flags]", "run one command; in the REPL it is /COMMAND"],
  ];
  return [
    "Bridle: a model proposes tool calls, and the harness decides what they may do.",
    indent(table(ways)),
    `Commands:\n${commandList("")}`,
    `Flags:\n${indent(table(flags))}`,
    "Exit codes: 0 done, 1 stopped or failed, 2 bad usage or settings, 3 awaiting approval,\n" +
      "130 interrupted, 141 standard output was closed.",
  ].join("\n\n");
}

export function commandList(prefix: string): string {
  const rows = [...COMMANDS].map(([name, { usage = "", help }]) => [
    `${prefix}${name} ${usage}`,
    help,
  ]);
  return indent(table(rows));
}
