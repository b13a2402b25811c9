/** The gate's idea, turned on the final answer: a program will read it, so it must fit a schema. */

import { blaming, messageOf } from "../../kernel/outcome.ts";
import type { Objection, Review } from "../../loop/loop.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema } from "../../schema/compile.ts";
import { textOf } from "../../session/messages.ts";
import { advise } from "./advice.ts";
import { readJson } from "./repair.ts";

/** Throws if the schema is broken. An answer that passes comes out ready for `JSON.parse`. */
export function checkedAnswer(schema: Schema): { prompt: string; review: Review } {
  const validate = blaming("The output schema is broken", () =>
    compileSchema(schema, { assertFormats: true }),
  );
  return {
    prompt: `Give your final answer as JSON alone, fitting this schema: ${JSON.stringify(schema)}`,
    review({ blocks }) {
      try {
        const repairs: string[] = [];
        const value = readJson(textOf(blocks), repairs);
        const issues = validate(value);
        if (issues.length > 0) return misfit(advise(issues, value));
        return repairs.length > 0 ? { reason: "done", text: JSON.stringify(value) } : undefined;
      } catch (error) {
        return misfit(`It is not JSON: ${messageOf(error)}.`);
      }
    },
  };
}

function misfit(problem: string): Objection {
  const detail = `The answer does not fit the output schema. ${problem}`;
  return { reason: "invalid_output", detail, feedback: `${detail} Answer again, in JSON alone.` };
}
