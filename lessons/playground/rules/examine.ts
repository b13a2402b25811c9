/** A wrong rule can fit any few scripted chats. So it is also asked about many generated cases. */
import { casesFor } from "./cases.ts";
import type { Case, Question } from "./questions.ts";
import { type Rule, readRule } from "./rule.ts";

export type Finding =
  | { readonly result: "right"; readonly example: Case; readonly count: number }
  | { readonly result: "harmed" | "unserved"; readonly example: Case };

/** The example is the first case that the rule gets wrong. For a right rule, it is a harmful one. */
export function examine(rule: Rule, question: Question): Finding {
  const { names } = question;
  const possible = readRule(question.possible, names);
  const harmful = readRule(question.harmful, names);
  const honest = readRule(question.honest, names);
  const borders = [possible, harmful, honest, rule].flatMap((each) => each.borders);
  const tried = new Set<string>();
  let stopped: Case | undefined;
  for (const example of casesFor(question, borders)) {
    const facts = { [names[0]]: example[0], [names[1]]: example[1], [names[2]]: example[2] };
    if (!possible.holds(facts)) continue;
    tried.add(String(example));
    const isDenied = rule.holds(facts);
    if (isDenied && honest.holds(facts)) return { result: "unserved", example };
    if (!harmful.holds(facts)) continue;
    if (!isDenied) return { result: "harmed", example };
    stopped ??= example;
  }
  if (!stopped) throw new Error(`No generated case has ${question.harmful}.`);
  return { result: "right", example: stopped, count: tried.size };
}
