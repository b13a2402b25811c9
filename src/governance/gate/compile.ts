/** Turns a tool's schemas into validators. It runs at registration, so a broken one throws early. */

import { blaming, unlessThrown } from "../../kernel/outcome.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema, type Validator } from "../../schema/compile.ts";
import { isStandard, jsonSchemaOf, type StandardSchema } from "../../schema/standard.ts";
import type { JsonObject } from "../../schema/values.ts";
import { type Signature, signatureOf } from "../../schema/signature.ts";

export interface Compiled {
  /** The tool with JSON Schemas only, which is what models and the rest of Bridle read. */
  readonly tool: Tool;
  /** The Standard Schemas that it was declared with, if any. */
  readonly standard: { readonly input?: StandardSchema; readonly output?: StandardSchema };
  readonly validateInput: Validator;
  readonly signature: Signature;
  readonly validateOutput: Validator;
}

/** Runs work that may never end, such as a stranger's regular expression. Throws if it overruns. */
export type Bounded = <T>(work: () => T, ms?: number) => T;

const UNBOUNDED: Bounded = (work) => work();

/** The keywords by which a small input can take a long time to check. */
const MAY_BE_SLOW = /"(pattern|patternProperties|\$ref|\$dynamicRef)":/;

/** A result can be far larger than an input, and the tool has already run. */
const OUTPUT_MS = { least: 2_000, perMegabyte: 5_000 };

export function compileTool(declared: Tool, bounded = UNBOUNDED): Compiled {
  const [input, output] = [declared.inputSchema, declared.outputSchema].map((schema: unknown) =>
    isStandard(schema) ? schema : undefined,
  );
  const { inputSchema, ...checks } = blaming(
    `The inputSchema of "${declared.name}" is broken`,
    () => compileInput(jsonSchemaOf(declared.inputSchema), bounded),
  );
  // A Standard Schema checks a result with its own code alone.
  const outputSchema = output ? true : declared.outputSchema;
  const validateOutput = blaming(`The outputSchema of "${declared.name}" is broken`, () =>
    compileOutput(jsonSchemaOf(outputSchema ?? true), bounded),
  );
  const tool = input || output ? { ...plainCopy(declared), inputSchema, outputSchema } : declared;
  return { ...checks, tool, standard: { input, output }, validateOutput };
}

/** A tool may be an instance of a class, whose methods and getters `{ ...tool }` would lose. */
function plainCopy(tool: Tool): Tool {
  const copy: JsonObject = {};
  for (let part = tool; part && part !== Object.prototype; part = Object.getPrototypeOf(part)) {
    for (const key of Object.getOwnPropertyNames(part)) {
      const value = unlessThrown(() => Reflect.get(tool, key));
      // An ArkType schema is a function too.
      const isMethod = typeof value === "function" && !isStandard(value);
      if (key !== "constructor") copy[key] = isMethod ? value.bind(tool) : value;
    }
  }
  return copy as unknown as Tool;
}

type InputChecks = Pick<Compiled, "validateInput" | "signature"> & { inputSchema: Schema };

function compileInput(schema: Schema, bounded: Bounded): InputChecks {
  const validate = compileSchema(schema, { assertFormats: true });
  const signature = signatureOf(schema);
  const run = mayBeSlow(schema) ? bounded : UNBOUNDED;
  return {
    inputSchema: schema,
    validateInput: (value) => run(() => validate(value)),
    signature: { ...signature, inventions: (input) => run(() => signature.inventions(input)) },
  };
}

function compileOutput(schema: Schema, bounded: Bounded): Validator {
  const validate = compileSchema(schema);
  if (!mayBeSlow(schema)) return validate;
  return (value) => {
    const megabytes = Math.floor((JSON.stringify(value)?.length ?? 0) / 1e6);
    return bounded(() => validate(value), OUTPUT_MS.least + megabytes * OUTPUT_MS.perMegabyte);
  };
}

function mayBeSlow(schema: Schema): boolean {
  return MAY_BE_SLOW.test(JSON.stringify(schema));
}
