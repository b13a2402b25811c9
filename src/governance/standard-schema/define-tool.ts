/** Gives a tool's functions the type of its input, from either kind of schema. */
import type { Tool } from "../../kernel/tool.ts";
import type { Schema } from "../../schema/check.ts";
import type { FromSchema } from "../../schema/infer.ts";
import type { StandardSchema } from "../../schema/standard.ts";

/** A tool as `defineTool` takes it. Either schema may be a Standard Schema. */
type Definition<Input, S> = Omit<Tool<Input>, "inputSchema" | "outputSchema"> & {
  readonly inputSchema: S;
  readonly outputSchema?: Schema | StandardSchema;
};

type InputOf<S> = S extends StandardSchema
  ? NonNullable<S["~standard"]["types"]>["output"]
  : FromSchema<S>;

/** Adds only types: `input` is inferred from the schema. */
export function defineTool<const S extends Schema | StandardSchema>(
  tool: Definition<InputOf<S>, S>,
): Tool {
  return tool as Tool;
}
