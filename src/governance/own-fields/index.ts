/**
 * Lets a tool or an options object carry fields of its own. The kernel alone refuses every word that
 * it does not know. This part knows the words of all the others, installed or not. So it can tell a
 * harmless field from a misspelt guard, and from the guard of a part that is missing. Lesson 13.
 */
import { declared } from "../../kernel/declarations.ts";
import type { Part } from "../../kernel/part.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Tool } from "../../kernel/tool.ts";
import { answerSchema } from "../answer-schema/index.ts";
import { context } from "../context/index.ts";
import { extensions } from "../extensions/index.ts";
import { fallback } from "../fallback/index.ts";
import { flow } from "../flow/index.ts";
import { limits } from "../limits/index.ts";
import { modes } from "../modes/index.ts";
import { paths } from "../paths/index.ts";
import { results } from "../results/index.ts";
import { retry } from "../retry/index.ts";
import { roles } from "../roles/index.ts";
import { rules } from "../rules/index.ts";
import { secrets } from "../secrets/index.ts";
import { standardSchema } from "../standard-schema/index.ts";
import { undo } from "../undo/index.ts";

/** Every part that declares a tool's field, an option or an event. */
const DECLARING = [
  ...[answerSchema, context, extensions, fallback, flow, limits, modes, paths],
  ...[results, retry, roles, rules, secrets, standardSchema, undo],
];

const WORDS = new Set(
  DECLARING.flatMap(({ declares: { tool = {}, options = [], opener = [], events = [] } = {} }) => [
    ...Object.keys(tool),
    ...options,
    ...opener,
    ...events,
  ]),
);

export const ownFields: Part = {
  name: "own-fields",
  start({ parts }) {
    const fields = Object.keys(declared([...DECLARING, ...parts], "tool"));
    return {
      tolerates: (word) => !WORDS.has(word),
      adapt: (tool) => wellSpelt(tool, fields),
    };
  },
};

/** These are near "untrusted", "vouches" and "instructs", and a tool may well have such fields. */
const REAL_WORDS = /^(is_?)?trust|^[tv]ouch|^instruction/i;

/** Only a near miss of a guard that the tool lacks is a mistake. */
function wellSpelt(tool: Tool, fields: readonly string[]): Tool {
  const unset = fields.filter((name) => !(name in tool));
  const others = Object.keys(tool).filter((key) => !fields.includes(key) && !REAL_WORDS.test(key));
  const typo = others.find((key) => didYouMean(key, unset));
  if (typo === undefined) return tool;
  const problem = `It has a field "${typo}".${didYouMean(typo, unset)}`;
  throw new Error(`The tool "${tool.name}" is not well declared. ${problem}`);
}
