/**
 * Checks a final answer as the gate checks a call: a program will read it, so it must fit a schema.
 * Lesson 14.
 */

import { advise } from "../../kernel/advice.ts";
import type { Objection } from "../../kernel/loop/stops.ts";
import { blaming, messageOf, sentence } from "../../kernel/outcome.ts";
import type { Hooks, Part } from "../../kernel/part.ts";
import { textOf } from "../../kernel/record/messages.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema } from "../../schema/compile.ts";
import {
  isStandard,
  jsonSchemaOf,
  parse,
  type StandardSchema,
  withoutTextChecks,
} from "../../schema/standard.ts";
import type {} from "../program.ts";
import { readJson } from "../repair/index.ts";

declare module "../../kernel/part.ts" {
  interface Options {
    /** What a final answer must fit. A sub-agent's answer is not final. */
    readonly outputSchema?: Schema | StandardSchema;
  }
}

export const answerSchema: Part = {
  name: "answer-schema",
  declares: { options: ["outputSchema"] },
  start: ({ options: { outputSchema } }) => (outputSchema === undefined ? {} : hooks(outputSchema)),
};

/** Throws if the schema is broken. An answer that passes comes out ready for `JSON.parse`. */
function hooks(declared: Schema | StandardSchema): Hooks {
  const where = "The output schema is broken";
  const schema = blaming(where, () => jsonSchemaOf(declared));
  const checked = isStandard(declared) ? withoutTextChecks(schema) : schema;
  const validate = blaming(where, () => compileSchema(checked, { assertFormats: true }));
  function check(text: string): Objection | undefined {
    try {
      const repairs: string[] = [];
      const value = readJson(text, repairs);
      const issues = validate(value);
      if (issues.length > 0) return misfit(advise(issues, value));
      return repairs.length > 0 ? { reason: "done", text: JSON.stringify(value) } : undefined;
    } catch (error) {
      return misfit(`It is not JSON: ${messageOf(error)}.`);
    }
  }
  const wish = `Give your final answer as JSON alone, fitting this schema: ${JSON.stringify(schema)}`;
  return {
    prompt: (session) => (session.root === session ? wish : undefined),
    async review({ blocks }, session) {
      if (session.root !== session) return undefined;
      const objection = check(textOf(blocks));
      if (!isStandard(declared) || objection?.reason === "invalid_output") return objection;
      const parsed = await parse(declared, readJson(textOf(blocks), []));
      return "problems" in parsed ? misfit(parsed.problems.map(sentence).join(" ")) : objection;
    },
    isWanted: (text) => check(text)?.reason !== "invalid_output",
  };
}

function misfit(problem: string): Objection {
  const detail = `The answer does not fit the output schema. ${problem}`;
  return { reason: "invalid_output", detail, feedback: `${detail} Answer again, in JSON alone.` };
}
