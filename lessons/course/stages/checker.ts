/** Finds a program's first failure in a stage, and explains it: input, expected and actual. */
import { revealed } from "../../../src/kernel/text.ts";
import { ALWAYS } from "./expect.ts";
import { observe, type Start } from "./observe.ts";
import { STAGES, type Stage } from "./stages.ts";

/** Of a long "actual", a screenful is shown. */
const SHOWN = { lines: 30, characters: 300 };

/** Checks stage after stage, until one fails. Returns how many passed. */
export async function checkStages(
  program: readonly string[],
  say: (text: string) => void,
  stages = STAGES,
): Promise<number> {
  for (const [index, stage] of stages.entries()) {
    const failure = await firstFailure(program, stage);
    say(`${failure ? "✗" : "✓"} ${STAGES.indexOf(stage) + 1}. ${stage.title}`);
    if (!failure) continue;
    say(`\n${failure}\n\nRead lessons/from-scratch/${stage.page}`);
    return index;
  }
  return stages.length;
}

/** Returns the explanation, or `undefined` if no failure was found. `program` is Node's arguments. */
export async function firstFailure(
  program: readonly string[],
  { checks }: Stage,
  limitMs?: number,
): Promise<string | undefined> {
  for (const { name, starts, expects } of checks) {
    const seen = await observe(program, starts, limitMs);
    const unmet = [...ALWAYS, ...expects].find((expectation) => !expectation.holds(seen));
    if (!unmet) continue;
    return [
      `Check: ${name}`,
      section("Input", starts.map(describeStart).join("\n")),
      section("Expected", unmet.expected),
      section("Actual", revealed(unmet.actual(seen))),
    ].join("\n\n");
  }
  return undefined;
}

function describeStart({ lines, flags = [], model }: Start, index: number): string {
  const modelFlags = model ? ["--model vllm/scripted --base-url URL"] : [];
  const all = ["--tools shop.mjs", ...modelFlags, ...flags].join(" ");
  const heading = `Started${index > 0 ? " again" : ""} with ${all}`;
  return [heading, ...lines.map((line) => `> ${line}`)].join("\n");
}

function section(title: string, text: string): string {
  const lines = text.split("\n");
  const shown = lines
    .slice(0, SHOWN.lines)
    .map((line) => (line.length > SHOWN.characters ? `${line.slice(0, SHOWN.characters)}…` : line));
  if (lines.length > shown.length) shown.push(`… ${lines.length - shown.length} more lines`);
  return [`${title}:`, ...shown].join("\n  ");
}
