/**
 * Mends the mistakes that have only one possible meaning, and lists each repair. A refusal costs a
 * turn, but a wrong guess runs a call that nobody proposed: cut-off JSON is never completed.
 * Lesson 4.
 */
import type { Reader } from "../../kernel/call/gate.ts";
import type { Part } from "../../kernel/part.ts";
import { mend, readArguments } from "./repair.ts";

export { argumentsIfReadable, readJson } from "./repair.ts";

export const repair: Part = { name: "repair", start: () => ({ reader: LENIENT }) };

/** A repair can expose a nested value that needs a repair too. This limits how deep that goes. */
const MENDING_ROUNDS = 4;

export const LENIENT: Reader = {
  read: readArguments,
  check(input, { validate, required }, repairs) {
    let issues = validate(input);
    for (let round = 0; issues.length > 0 && round < MENDING_ROUNDS; round++) {
      const mended = issues.flatMap((issue) => mend(input, issue, required) ?? []);
      if (mended.length === 0) break;
      for (const each of mended) repairs.push(each);
      issues = validate(input);
    }
    return issues;
  },
};
