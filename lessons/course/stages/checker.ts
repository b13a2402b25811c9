/** Finds the first check that a program fails, and explains it: rule, input, expected and actual. */
import { availableParallelism } from "node:os";
import { revealed } from "../../../src/kernel/text.ts";
import type { Check } from "./check.ts";
import { endsWell } from "./expect.ts";
import { isAccepted } from "./expect-model.ts";
import { observe, type Seen, type Start } from "./observe.ts";
import { allRules } from "./rules.ts";
import { STAGES } from "./stages.ts";

export interface Failure {
  readonly rule: string;
  /** The name of the check. */
  readonly name: string;
  readonly explanation: string;
}

/** Of a long "actual", a screenful is shown. */
const SHOWN = { lines: 30, characters: 300 };
/** Most of a check's time goes to starting Node, so a few run side by side. */
const AT_ONCE = Math.min(availableParallelism(), 4);

/** `program` is Node's arguments. Checks with the same starts share one run. */
export async function firstFailure(
  program: readonly string[],
  checks: readonly Check[],
  limitMs?: number,
): Promise<Failure | undefined> {
  const runs = new Map<string, Promise<Seen>>();
  function runOf({ starts }: Check): Promise<Seen> {
    const key = JSON.stringify(starts);
    const run = runs.get(key) ?? observe(program, starts, limitMs);
    runs.set(key, run);
    return run;
  }
  for (let from = 0; from < checks.length; from += AT_ONCE) {
    const batch = checks.slice(from, from + AT_ONCE);
    const failures = await Promise.all(
      batch.map(async (check) => judge(check, await runOf(check))),
    );
    const failure = failures.find(Boolean);
    if (failure) return failure;
  }
  return undefined;
}

/** What the learner reads about the stage with this index. */
export function report(index: number, failure: Failure | undefined): string {
  const heading = `${index + 1}. ${STAGES[index]?.title}`;
  if (!failure) return `✓ ${heading}`;
  return `✗ ${heading}\n\n${failure.explanation}\n\nRead lessons/from-scratch/${STAGES[index]?.page}`;
}

function judge({ rule: own, name, starts, expects }: Check, seen: Seen): Failure | undefined {
  const unmet = [isAccepted, endsWell, ...expects].find((expectation) => !expectation.holds(seen));
  if (!unmet) return undefined;
  const rule = refusedUnder(own, seen) ?? own;
  const [stage, number] = rule.split(".");
  const explanation = [
    `Check: ${name}`,
    section(`Rule ${number} of stage ${stage}`, allRules().get(rule) ?? ""),
    section("Input", starts.map(describeStart).join("\n")),
    section("Expected", unmet.expected),
    section("Actual", revealed(unmet.actual(seen))),
  ];
  return { rule, name, explanation: explanation.join("\n\n") };
}

/** The server knows which rule a refused request broke. At a limit or a restart, another rule applies. */
function refusedUnder(own: string, { exchanges }: Seen): string | undefined {
  const broken = exchanges.find(({ problem }) => problem)?.problem?.rule;
  if (!broken || own === "2.6") return undefined;
  if (!own.startsWith("8.")) return broken;
  return broken === "2.4" ? "8.3" : undefined;
}

function describeStart(start: Start, index: number): string {
  const { lines, flags = [], tools = "shop.mjs", model } = start;
  const all = [
    ...flags,
    ...(tools === "none" ? [] : [`--tools ${tools}`]),
    ...(model ? [`--model vllm/${model} --base-url URL`] : []),
  ];
  const when = `${index > 0 ? " again" : ""}${start.elsewhere ? ", in another folder," : ""}`;
  const heading = `Started${when} with ${all.join(" ") || "no flags"}`;
  const ending = start.dies ? ["[A tool kills the process.]"] : [];
  return [heading, ...lines.map((line) => `> ${line}`), ...ending].join("\n");
}

function section(title: string, text: string): string {
  const lines = text.split("\n");
  const shown = lines
    .slice(0, SHOWN.lines)
    .map((line) => (line.length > SHOWN.characters ? `${line.slice(0, SHOWN.characters)}…` : line));
  if (lines.length > shown.length) shown.push(`… ${lines.length - shown.length} more lines`);
  return [`${title}:`, ...shown].join("\n  ");
}
