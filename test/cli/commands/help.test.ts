import assert from "node:assert/strict";
import { test } from "node:test";
import { commandHelp, commandList, usage } from "../../../src/cli/commands/help.ts";
import { COMMANDS } from "../../../src/cli/commands/table.ts";
import { FLAG_TABLE } from "../../../src/cli/settings/flags.ts";
import { bridle } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";

const firstWords = (text) => [...text.matchAll(/^ +(\S+)/gm)].map(([, word]) => word).sort();

test("--help has one row for each command and each flag", () => {
  const names = [...COMMANDS.keys(), ...[...FLAG_TABLE.keys()].map((name) => `--${name}`)];
  const rows = firstWords(usage()).filter((word) => word !== "bridle");
  assert.deepEqual(rows, names.sort());
});

test("--help puts a flag beside the commands of its task", () => {
  assert.match(usage(), /^Choose a model:\n {2}model .*\n {2}--model /m);
  assert.match(usage(), /^ {2}log .*\n {4}--tool /m);
});

test("the REPL's list has every command, no flag and no empty group", () => {
  const names = [...COMMANDS.keys()].map((name) => `/${name}`);
  assert.deepEqual(firstWords(commandList("/")), names.sort());
  assert.doesNotMatch(commandList("/"), /Run a prompt/);
});

test("the help for one command gives its use, its own flags and its details", () => {
  const text = commandHelp("log", "bridle ");
  assert.match(text, /^bridle log \[SESSION\] .*\n\nThe default is/s);
  assert.deepEqual(firstWords(text), ["--risk", "--status", "--tool"]);
  assert.match(commandHelp("mcp", "/"), /^\/mcp .*The setting for it is "mcpServers"/s);
  assert.throws(() => commandHelp("lgo", "/"), /There is no command "lgo"/);
});

test("help explains a command in a shell and in the REPL", async (t) => {
  const inShell = await bridle(scratch(t), ["help", "undo"]);
  assert.match(inShell.out, /^bridle undo \[skip\] .*left alone/s);
  const inRepl = await bridle(scratch(t), [], { input: ["/help undo", "/help /mode"] });
  assert.match(inRepl.out, /^\/undo \[skip\] .*\n\/mode \[MODE\] /s);
});
