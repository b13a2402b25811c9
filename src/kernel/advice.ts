/**
 * Turns the validator's issues into advice: what is wrong, and what was probably meant. Lesson 3.
 */

import { type Issue, valueAt } from "../schema/check.ts";
import { didYouMean, suggest } from "./suggest.ts";

/** A model fixes only a few issues at a time, and a long list often repeats one mistake. */
export const ISSUES_SHOWN = 8;

export function advise(issues: readonly Issue[], value: unknown): string {
  const shown = issues.slice(0, ISSUES_SHOWN);
  const sentences = shown.map((issue) => issue.message + didYouMean(...nearMiss(issue, value)));
  const more = issues.length - shown.length;
  return [...sentences, ...(more > 0 ? [`There are ${more} more problems.`] : [])].join(" ");
}

export function suggestionsFor(issues: readonly Issue[], value: unknown): string[] {
  return issues.slice(0, ISSUES_SHOWN).flatMap((issue) => suggest(...nearMiss(issue, value)));
}

/** Returns the word that was written, and the valid words. */
function nearMiss(issue: Issue, root: unknown): [written: string, candidates: string[]] {
  const value = valueAt(root, issue.path);
  const written = issue.keyword === "additionalProperties" ? issue.path.at(-1) : value;
  if (typeof written !== "string" || issue.keyword === "type") return ["", []];
  return [written, (issue.expected ?? []).filter((each) => typeof each === "string")];
}
