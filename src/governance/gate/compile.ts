/** Turns a tool's schemas into validators. It runs at registration, so a broken one throws early. */
import { blaming } from "../../kernel/outcome.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema, type Validator } from "../../schema/compile.ts";
import { type Signature, signatureOf } from "./signature.ts";

export interface Compiled {
  readonly validateInput: Validator;
  readonly signature: Signature;
  readonly validateOutput: Validator;
}

/** Runs work that may never end, such as a stranger's regular expression. Throws if it overruns. */
export type Bounded = <T>(work: () => T) => T;

const UNBOUNDED: Bounded = (work) => work();

/** The keywords by which a small input can take a long time to check. */
const MAY_BE_SLOW = /"(pattern|patternProperties|\$ref|\$dynamicRef)":/;

export function compileTool(tool: Tool, bounded = UNBOUNDED): Compiled {
  const input = blaming(`The inputSchema of "${tool.name}" is broken`, () =>
    compileInput(tool.inputSchema, bounded),
  );
  const validateOutput = blaming(`The outputSchema of "${tool.name}" is broken`, () =>
    compileSchema(tool.outputSchema ?? true),
  );
  return { ...input, validateOutput };
}

function compileInput(schema: Schema, bounded: Bounded): Omit<Compiled, "validateOutput"> {
  const validate = compileSchema(schema, { assertFormats: true });
  const signature = signatureOf(schema);
  const run = MAY_BE_SLOW.test(JSON.stringify(schema)) ? bounded : UNBOUNDED;
  return {
    validateInput: (value) => run(() => validate(value)),
    signature: { ...signature, inventions: (input) => run(() => signature.inventions(input)) },
  };
}
