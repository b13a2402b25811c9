/** A task: a prompt, and what a good response to it does. */

import { SCRIPTED_TURN, type ScriptedTurn } from "../../kernel/loop/scripted.ts";
import { readJsonLines } from "../../platform/json-file.ts";
import { LIST, only, TEXT } from "../../schema/shapes.ts";
import type { JsonObject } from "../../schema/values.ts";

export interface ExpectedCall {
  readonly name: string;
  /** Those that matter. A call may have more. */
  readonly arguments?: JsonObject;
  /** How it must end. The default is `ok`: a call that was refused or failed did no work. */
  readonly status?: string;
}

export interface Task {
  readonly id?: string;
  readonly prompt: string;
  readonly scenario?: string;
  /** What its scratch workspace starts with. */
  readonly files?: Readonly<Record<string, string>>;
  /** The turns of a scripted model, for when no model is named. */
  readonly script?: readonly ScriptedTurn[];

  readonly calls?: readonly ExpectedCall[];
  /** Words that the answer must hold, in any case. */
  readonly answer?: string | readonly string[];
  /** The passages that it needs, each by its id or its file. */
  readonly documents?: readonly string[];
  /** What files must hold at the end: the whole text, a list of parts, or `null` for no file. */
  readonly filesAfter?: Readonly<Record<string, string | readonly string[] | null>>;
}

const STATUS = { enum: ["ok", "failed", "error", "refused"] };
const CALL = only({ name: TEXT, arguments: { type: "object" }, status: STATUS });
const FILES = { type: "object", propertyNames: { not: { pattern: "^/|(^|/)\\.\\.(/|$)" } } };
const CONTENT = { anyOf: [{ type: ["string", "null"] }, LIST] };

const TASK = {
  ...only({
    id: TEXT,
    prompt: TEXT,
    scenario: TEXT,
    documents: LIST,
    files: { ...FILES, additionalProperties: { type: "string" } },
    filesAfter: { ...FILES, additionalProperties: CONTENT, minProperties: 1 },
    script: { type: "array", items: SCRIPTED_TURN },
    calls: { type: "array", items: { ...CALL, required: ["name"] } },
    answer: { anyOf: [TEXT, { ...LIST, minItems: 1 }] },
  }),
  required: ["prompt"],
};

/** Throws, naming the line. */
export function readTasks(path: string): Task[] {
  const lines = readJsonLines<Task>(path, TASK);
  if (lines.length === 0) throw new Error(`${path} has no tasks. Write one JSON object to a line.`);
  return lines.map(({ value, line }) => {
    if (value.calls || value.answer || value.filesAfter || value.documents?.length) {
      return { id: `line ${line}`, ...value };
    }
    throw new Error(
      `${path}:${line}: this task cannot fail. Give it "calls", "answer", "filesAfter" or "documents".`,
    );
  });
}
