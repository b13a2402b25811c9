/** The numbered rules, read from the pages, so that a failure quotes the words that the learner read. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../kit/folders.ts";
import { STAGES } from "./stages.ts";

export const FOLDER = join(ROOT, "lessons/from-scratch");

/** A file of part one, with "\n" line ends however Git checked it out. */
export function textOf(name: string, folder = FOLDER): string {
  return readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n");
}

/** Each rule's text, by its stage and number, such as "2.6". */
export function allRules(): Map<string, string> {
  const rules = new Map<string, string>();
  for (const [index, { page }] of STAGES.entries()) {
    const prose = textOf(page).replace(/^```.*?^```/gms, "");
    for (const [, number, text = ""] of prose.matchAll(/^(\d+)\. (.*(?:\n {3}.*)*)/gm)) {
      rules.set(`${index + 1}.${number}`, text.replaceAll("\n   ", "\n"));
    }
  }
  return rules;
}
