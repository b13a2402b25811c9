/**
 * Reads the JSON that users write for Bridle: settings, scripts, tasks. It forgives comments and
 * trailing commas, and for anything else it gives the file, the line and what was probably meant.
 */

import { JsonError, JsonReader } from "../governance/repair/json-reader.ts";
import { advise } from "../kernel/advice.ts";
import { sentence } from "../kernel/outcome.ts";
import type { Path, Schema } from "../schema/check.ts";
import { compileSchema } from "../schema/compile.ts";
import { readText } from "./text.ts";

/** A file with nothing in it gives `{}`. `T` is the caller's word for what the schema admits. */
export function readJsonFile<T>(path: string, schema: Schema): T {
  return parseJson(readText(path), path, schema);
}

export function parseJson<T>(text: string, path: string, schema: Schema): T {
  const [first, second] = parseValues<T>(text, path, schema);
  if (!second) return first?.value ?? ({} as T);
  throw new Error(`${path}:${second.line}: there is more text after the JSON.`);
}

/** JSON Lines. A value may also be spread over several lines. */
export function readJsonLines<T>(path: string, schema: Schema): { value: T; line: number }[] {
  return parseValues(readText(path), path, schema);
}

function parseValues<T>(text: string, path: string, schema: Schema): { value: T; line: number }[] {
  const validate = compileSchema(schema);
  const reader = new JsonReader(text, ["comments", "trailing comma"]);
  const values: { value: T; line: number }[] = [];
  let start = 0;
  let line = 1;
  try {
    while (reader.peek() !== "") {
      line += text.slice(start, reader.position).split("\n").length - 1;
      start = reader.position;
      const value = reader.value();
      const [issue] = validate(value);
      if (issue) {
        const position = start + locate(text.slice(start, reader.position), issue.path);
        throw new JsonError(advise([issue], value), position);
      }
      values.push({ value: value as T, line });
    }
    return values;
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const lines = text.slice(0, error.position).split("\n");
    const where = `${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    const began = values.length > 0 && lines.length > line ? ` (It began on line ${line}.)` : "";
    throw new Error(`${where}: ${sentence(error.message)}${began}`);
  }
}

/** Where in a value's text a path leads, or the nearest place on the way to it. */
function locate(text: string, target: Path): number {
  const reader = new JsonReader(text, ["comments", "trailing comma"]);
  let found = 0;
  reader.onMember = (path, position) => {
    if (path.every((key, depth) => key === target[depth])) found = position;
  };
  reader.value();
  return found;
}
