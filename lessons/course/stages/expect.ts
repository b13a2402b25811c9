/** What a check can expect of the output and the tools. A learner's wording is free. */
import type { Seen } from "./observe.ts";

export interface Expectation {
  readonly expected: string;
  holds(seen: Seen): boolean;
  actual(seen: Seen): string;
}

export const listed = (lines: readonly string[]): string => lines.join("\n") || "(none)";
export const printed = ({ output }: Seen): string =>
  `The output is:\n${output.trim() || "(nothing)"}`;

const dense = (text: string): string => text.replace(/\s/g, "");
const whatRan = (seen: Seen): string => `These calls ran:\n${listed(seen.ran)}\n${printed(seen)}`;

export const endsWell: Expectation = {
  expected: "The program ends by itself, with exit code 0.",
  holds: ({ trouble }) => !trouble,
  actual: (seen) => `${seen.trouble}\n${printed(seen)}`,
};

export function prints(text: string): Expectation {
  return {
    expected: `The output contains: ${text}`,
    holds: ({ output }) => output.includes(text),
    actual: printed,
  };
}

/** The JSON may be indented. */
export function printsJson(json: string): Expectation {
  return { ...prints(json), holds: ({ output }) => dense(output).includes(json) };
}

/** Exactly these calls ran, in any order. */
export function runs(...calls: string[]): Expectation {
  const sorted = (each: readonly string[]): string => listed(each.map(dense).sort());
  return {
    expected: calls.length > 0 ? `Only these calls run:\n${listed(calls)}` : "No shop tool runs.",
    holds: ({ ran }) => sorted(ran) === sorted(calls),
    actual: whatRan,
  };
}

export function runsInOrder(...calls: string[]): Expectation {
  return {
    expected: `This happens, in this order:\n${listed(calls)}`,
    holds: ({ ran }) => listed(ran.map(dense)) === listed(calls.map(dense)),
    actual: whatRan,
  };
}

export function neverRuns(...calls: string[]): Expectation {
  return {
    expected: "No tool gets any of these arguments as they were typed.",
    holds: ({ ran }) => !calls.some((call) => ran.map(dense).includes(dense(call))),
    actual: whatRan,
  };
}
