/** Checks a final answer as the gate checks a call: a program will read it, so it must fit a schema. */

import { blaming, messageOf, sentence } from "../../kernel/outcome.ts";
import type { Later, Objection, Review } from "../../kernel/loop/stops.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema } from "../../schema/compile.ts";
import { isStandard, jsonSchemaOf, parse, type StandardSchema } from "../../schema/standard.ts";
import { textOf } from "../../kernel/record/messages.ts";
import { advise } from "../../kernel/advice.ts";
import { readJson } from "../repair/repair.ts";

export interface CheckedAnswer {
  /** For the system prompt. */
  readonly prompt: string;
  /** An answer that passes comes out ready for `JSON.parse`. */
  readonly review: Later<Review>;
  fits(text: string): boolean;
}

/** Throws if the schema is broken. */
export function checkedAnswer(declared: Schema | StandardSchema): CheckedAnswer {
  const where = "The output schema is broken";
  const schema = blaming(where, () => jsonSchemaOf(declared));
  const validate = blaming(where, () => compileSchema(schema, { assertFormats: true }));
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
  return {
    prompt: `Give your final answer as JSON alone, fitting this schema: ${JSON.stringify(schema)}`,
    async review({ blocks }) {
      const objection = check(textOf(blocks));
      if (!isStandard(declared) || objection?.reason === "invalid_output") return objection;
      const parsed = await parse(declared, readJson(textOf(blocks), []));
      return "problems" in parsed ? misfit(parsed.problems.map(sentence).join(" ")) : objection;
    },
    fits: (text) => check(text)?.reason !== "invalid_output",
  };
}

function misfit(problem: string): Objection {
  const detail = `The answer does not fit the output schema. ${problem}`;
  return { reason: "invalid_output", detail, feedback: `${detail} Answer again, in JSON alone.` };
}
