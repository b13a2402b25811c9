/**
 * Tools whose schemas come from Zod, Valibot or ArkType. Such a tool is registered with the JSON
 * Schema of its input, which a model is shown and the gate checks. The library's own check, with its
 * defaults and transforms, then runs as a step. Lesson 14.
 */
import type { Call } from "../../kernel/call/call.ts";
import { blaming, messageOf, type Outcome } from "../../kernel/outcome.ts";
import type { Part } from "../../kernel/part.ts";
import type { Tool } from "../../kernel/tool.ts";
import {
  isStandard,
  jsonSchemaOf,
  parse,
  type StandardSchema,
  withoutTextChecks,
} from "../../schema/standard.ts";
import { canonical, withValues } from "../../schema/values.ts";
import { inTime, wrongResult } from "../results/index.ts";
import { Parses, parseInput } from "./parse-input.ts";

export { defineTool } from "./define-tool.ts";

export const standardSchema: Part = {
  name: "standard-schema",
  declares: { events: ["input_parsed"] },
  start: () => ({
    adapt: withJsonSchemas,
    checks: (tool) => declared.get(tool)?.input && withoutTextChecks(tool.inputSchema),
    fold: Parses,
    input(call, next) {
      const { id, tool, outer } = call;
      const schema = declared.get(tool)?.input;
      if (!schema) return next(call);
      // An inner call must run on the value that was approved for the call around it.
      const isShared = outer && declared.get(outer.tool)?.input === schema;
      return parseInput(call, schema, isShared ? outer.id : id, next);
    },
    preview: (call, text) => text + beforeTransform(call),
    result(call, next) {
      const schema = declared.get(call.tool)?.output;
      return schema ? next().then((outcome) => parseResult(call, schema, outcome)) : next();
    },
  }),
};

/** The Standard Schemas that each registered tool was declared with. */
const declared = new WeakMap<Tool, { input?: StandardSchema; output?: StandardSchema }>();

export function withJsonSchemas(given: Tool): Tool {
  const [input, output] = [given.inputSchema, given.outputSchema].map((schema: unknown) =>
    isStandard(schema) ? schema : undefined,
  );
  if (!input && !output) return given;
  const where = `The inputSchema of "${given.name}" is broken`;
  const inputSchema = blaming(where, () => jsonSchemaOf(given.inputSchema));
  // A Standard Schema checks a result with its own code alone.
  const outputSchema = output ? true : given.outputSchema;
  const tool = { ...given, ...boundFields(given), inputSchema, outputSchema };
  declared.set(tool, { input, output });
  return tool;
}

/** A tool may be an instance of a class, whose methods and getters `{ ...tool }` would lose. */
function boundFields(tool: Tool): object {
  // An ArkType schema is a function too.
  const fields = Object.entries(withValues(tool)).filter(([, value]) => !isStandard(value));
  return Object.fromEntries(
    fields.map(([key, value]) => [key, typeof value === "function" ? value.bind(tool) : value]),
  );
}

/** The schema's value replaces the result, so a field that it strips is never shown. */
async function parseResult(call: Call, schema: StandardSchema, outcome: Outcome): Promise<Outcome> {
  if (outcome.status !== "ok") return outcome;
  try {
    const parsed = await inTime(call, parse(schema, outcome.value));
    if ("problems" in parsed) return wrongResult(call, parsed.problems.join("; "));
    const { value } = parsed;
    const output = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
    return { ...outcome, value, output };
  } catch (error) {
    return wrongResult(call, messageOf(error));
  }
}

/** A schema's transform can make a value that JSON does not show, such as a regular expression. */
function beforeTransform({ parsed, input }: Call): string {
  const isChanged = ([key, value]: [string, unknown]): boolean =>
    canonical(value) !== canonical(input[key]);
  if (!parsed || !Object.entries(parsed.given).some(isChanged)) return "";
  return `\n\nMade from ${JSON.stringify(parsed.given)}`;
}
