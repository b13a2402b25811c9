/** An evaluation's report, for a person. */
import { K } from "../evals/retrieval.ts";
import type { Difference, Report, Summary } from "../evals/statistics.ts";
import { brief, indent, table } from "./style.ts";

const FAILURES_SHOWN = 10;

export function evalTable({ model, overall, scenarios, comparison, trials }: Report): string {
  const failures = trials
    .filter(({ passed }) => !passed)
    .map(({ id, problem = "" }) => `${id}: ${brief(problem, 160)}`);
  const heading = ["scenario", "passed", "rate", ...(overall.calls ? CALL_COLUMNS : [])];
  const sections = [
    table([heading, ...withTotal(scenarios, overall).map(summaryRow)]),
    overall.retrieval && layers(overall.retrieval, comparison),
    comparison &&
      `Against ${comparison.against}:\n${table([
        ["scenario", "passed", "baseline", "gain", "95% interval"],
        ...withTotal(comparison.scenarios, comparison.overall).map(differenceRow),
      ])}${comparison.baseline.calls ? `\nThe baseline's call accuracy is ${percent(comparison.baseline.calls.accuracy)}.` : ""}`,
    failures.length > 0 && `Failed:\n${indent(failures.slice(0, FAILURES_SHOWN).join("\n"))}`,
    model === "scripted"
      ? "The model is scripted, so these figures show the arithmetic and nothing about any model."
      : `The model is ${model}.`,
  ];
  return sections.filter(Boolean).join("\n\n");
}

const CALL_COLUMNS = ["call accuracy", "wrong tool", "wrong arguments", "missed", "repeated"];

function withTotal<T>(rows: Readonly<Record<string, T>>, overall: T): [string, T][] {
  const entries = Object.entries(rows);
  return entries.length > 1 ? [...entries, ["total", overall]] : entries;
}

function summaryRow([name, { tasks, passed, passRate, calls }]: [string, Summary]): string[] {
  const errors = calls
    ? [percent(calls.accuracy), calls.wrongTool, calls.wrongArguments, calls.missed, calls.repeated]
    : [];
  return [name, `${passed}/${tasks}`, percent(passRate), ...errors.map(String)];
}

function differenceRow([name, { tasks, passed, baselinePassed, gain, interval, worse }]: [
  string,
  Difference,
]): string[] {
  return [
    name,
    `${passed}/${tasks}`,
    `${baselinePassed}/${tasks}`,
    points(gain),
    interval.map(points).join(" to "),
    worse ? "WORSE" : "",
  ];
}

function layers(
  counts: NonNullable<Summary["retrieval"]>,
  comparison: Report["comparison"],
): string {
  const first = `prohibitions first in ${counts.prohibitionFirst}/${counts.needsProhibition}`;
  const poor = `${counts.decorative}/${counts.citations} citations decorative, ${counts.empty}/${counts.tasks} answers with none`;
  return table([
    [
      "recall",
      `recall@${K} ${counts.recallAtK.toFixed(2)}, MRR ${counts.mrr.toFixed(2)}, ${first}`,
    ],
    [
      "assembly",
      `${counts.reached}/${counts.needed} needed rules reached the model, ${counts.conflicts} with a conflict`,
    ],
    ["use", `${counts.neededCited}/${counts.needed} cited, ${poor}`],
    [
      "gain",
      comparison
        ? `${points(comparison.overall.gain)} points against ${comparison.against}`
        : "not measured",
    ],
  ]);
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

function points(share: number): string {
  return `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;
}
