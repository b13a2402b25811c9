/**
 * Checks tools, settings and options against what the installed parts declare. Plain JavaScript has
 * met no type checker, so `risk: "low"`, a misspelt `denyTool` or the field of a missing part would
 * each switch a guard off without a sign. All of them throw at the start. Lesson 5.
 */
import { compileSchema } from "../schema/compile.ts";
import { COUNT, only, POSITIVE, SWITCH } from "../schema/shapes.ts";
import { type JsonObject, withValues } from "../schema/values.ts";
import { advise } from "./advice.ts";
import type { Declarations, Kernel, Part } from "./part.ts";
import { didYouMean } from "./suggest.ts";
import type { Tool } from "./tool.ts";

export const RISK = { enum: ["L1", "L2", "L3"] };

const KERNEL: Declarations = {
  tool: {
    name: true,
    description: { type: "string" },
    inputSchema: true,
    run: "function",
    risk: RISK,
    policy: "function",
    preview: "function",
    idempotent: SWITCH,
    timeoutMs: POSITIVE,
    timeoutFor: "function",
  },
  settings: {
    maxTurns: COUNT,
    breaker: only({ failures: COUNT, cooldownMs: COUNT, successes: COUNT }),
  },
  options: ["tools", "model", "settings", "ask", "bounded", "clock"],
};

/** The schema of each tool field, or of each setting, that the kernel and these parts have. */
export function declared(parts: readonly Part[], kind: "tool" | "settings"): JsonObject {
  return Object.assign({}, KERNEL[kind], ...parts.map(({ declares }) => declares?.[kind]));
}

/** Throws, naming the key. */
export function checkSettings(properties: JsonObject, settings: object): void {
  const given: unknown = JSON.parse(JSON.stringify(settings));
  const issues = compileSchema(only(properties))(given);
  if (issues.length > 0) throw new Error(`The settings do not fit. ${advise(issues, given)}`);
}

/** Throws if `owner` has a word that is not `known`, unless a part knows it to be harmless. */
export function checkWords(kernel: Kernel, owner: string, words: string[], known: string[]): void {
  const isTolerated = (word: string): boolean => kernel.all("tolerates").some((is) => is(word));
  const word = words.find((each) => !known.includes(each) && !isTolerated(each));
  if (word === undefined) return;
  const hint = didYouMean(word, known) || " Remove it, or add the part that enforces it.";
  throw new Error(`${owner} has "${word}", which no installed part declares.${hint}`);
}

export function checkOptions(kernel: Kernel): void {
  const all = [KERNEL, ...kernel.parts.map(({ declares }) => declares)];
  const known = all.flatMap((each) => each?.options ?? []);
  checkWords(kernel, "The harness", Object.keys(withValues(kernel.options)), known);
}

/** Returns a function that throws for a tool that is not well declared, and names the field. */
export function toolChecker(kernel: Kernel): (tool: Tool) => void {
  const fields = Object.entries(declared(kernel.parts, "tool"));
  const methods = fields.filter(([, schema]) => schema === "function").map(([name]) => name);
  const properties = Object.fromEntries(fields.filter(([name]) => !methods.includes(name)));
  const validate = compileSchema({ required: ["name", "inputSchema"], properties });
  return (tool) => {
    const owner = `The tool "${tool.name}"`;
    const given = withValues(tool);
    const known = fields.map(([name]) => name);
    checkWords(kernel, owner, Object.keys(given), known);
    const uncallable = methods.find(
      (name) => (name === "run" || name in given) && typeof given[name] !== "function",
    );
    const issues = validate(given);
    const problem = uncallable ? `"${uncallable}" must be a function.` : advise(issues, given);
    if (problem) throw new Error(`${owner} is not well declared. ${problem}`);
  };
}
