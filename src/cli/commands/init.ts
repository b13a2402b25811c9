/**
 * Writes a first policy, so that a new user need not choose between a question for every command
 * and no questions at all. The file holds ordinary rules, and waits for `trust` like any other.
 */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeFileError } from "../../platform/errors.ts";
import { isPresent } from "../../platform/repository.ts";
import { sandboxProblem } from "../../platform/sandbox.ts";
import type { Action } from "../app.ts";
import { CLAUDE_FILES, type Entry, translate } from "../settings/claude-code.ts";
import { WORKSPACE_FILE } from "../settings/config.ts";
import { FIRST_RULES } from "./first-rules.ts";

/** An item of a list, and the comment of the group that it is in. */
type Row = readonly [...Entry, comment: string];

export const init: Action = async (app) => {
  if (existsSync(WORKSPACE_FILE)) {
    const text = `${WORKSPACE_FILE} exists, and is left as it is. For a new one, move it away first.`;
    return app.finish(text, { written: false }, false);
  }
  const files = CLAUDE_FILES.filter(isPresent);
  const { entries, remarks } = await translate(files);
  const origin = `Translated from ${files.join(" and ")}.`;
  const rows = [
    ...FIRST_RULES.flatMap(([list, comment, rules]) =>
      rules.map((rule): Row => [`permissions.commands.${list}`, rule, comment]),
    ),
    ...entries.map((entry): Row => [...entry, origin]),
  ];
  const problem = sandboxProblem();
  const sandbox = problem
    ? `The sandbox is off, so most commands need approval. ${problem}`
    : "Commands run in the sandbox: no network, and no writes outside the workspace or to .git.";
  const notes = files.length > 0 ? [origin, ...remarks] : [];
  const body = [commented(sandbox), `"sandbox": ${!problem},`, ...members(rows, "")];
  const head = ['Bridle\'s settings. After each change, run "bridle trust".', ...notes];
  create([...head.map(commented), "{", ...indented(body), "}", ""].join("\n"));

  const next = 'Read the file, then run "trust" to put all of it in force.';
  const text = [`Wrote ${WORKSPACE_FILE}.`, sandbox, ...notes, next].join("\n");
  return app.finish(text, { written: true, sandbox: !problem, remarks });
};

/** The lines inside the object whose dotted name is `prefix`. */
function members(rows: readonly Row[], prefix: string): string[] {
  const inside = rows.filter(([list]) => list.startsWith(prefix));
  const keys = [...new Set(inside.map(([list]) => list.slice(prefix.length).split(".")[0]))];
  return keys.flatMap((key, index) => {
    const comma = index < keys.length - 1 ? "," : "";
    const own = inside.filter(([list]) => list === prefix + key);
    if (own.length > 0) return [`"${key}": [`, ...indented(listed(own)), `]${comma}`];
    return [`"${key}": {`, ...indented(members(inside, `${prefix}${key}.`)), `}${comma}`];
  });
}

function listed(rows: readonly Row[]): string[] {
  const texts = rows.map(([, item]) => JSON.stringify(item));
  const unique = rows.filter((_, index) => texts.indexOf(texts[index] ?? "") === index);
  return unique.flatMap(([, item, comment], index) => [
    ...(comment === unique[index - 1]?.[2] ? [] : [commented(comment)]),
    JSON.stringify(item) + (index < unique.length - 1 ? "," : ""),
  ]);
}

/** A line break in a user's text would end the comment, and the rest would be read as settings. */
function commented(text: string): string {
  return `// ${text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")}`;
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function create(text: string): void {
  try {
    mkdirSync(dirname(WORKSPACE_FILE), { recursive: true });
    // "wx" also refuses a symlink that leads nowhere, and a file that has appeared meanwhile.
    writeFileSync(WORKSPACE_FILE, text, { flag: "wx" });
  } catch (error) {
    throw new Error(`${WORKSPACE_FILE} cannot be written: ${describeFileError(error)}.`);
  }
}
