/** An evaluation's report, for a person. */
import { K } from "../evals/retrieval.ts";
import type { Difference, Report, Summary } from "../evals/statistics.ts";
import { indent, oneLine, table } from "../terminal/style.ts";

type Comparison = NonNullable<Report["comparison"]>;

const FAILURES_SHOWN = 10;

export function evalTable({ model, overall, scenarios, comparison, trials }: Report): string {
  const failures = trials
    .filter(({ passed }) => !passed)
    .map(({ id, problem = "" }) => `${id}: ${oneLine(problem, 160)}`);
  const callColumns = overall.calls ? ["call accuracy", ...ERROR_COLUMNS] : [];
  const heading = ["scenario", "passed", "rate", ...callColumns];
  const sections = [
    table([heading, ...withTotal(scenarios, overall).map(summaryRow)]),
    overall.retrieval && layers(overall.retrieval, comparison),
    comparison && against(comparison),
    failures.length > 0 && `Failed:\n${indent(failures.slice(0, FAILURES_SHOWN).join("\n"))}`,
    model === "scripted"
      ? "The model is scripted, so these figures show the arithmetic and nothing about any model."
      : `The model is ${model}.`,
  ];
  return sections.filter(Boolean).join("\n\n");
}

const ERRORS = ["wrongTool", "wrongArguments", "wrongStatus", "missed", "repeated"] as const;
const ERROR_COLUMNS = ["wrong tool", "wrong arguments", "wrong status", "missed", "repeated"];

function withTotal<T>(rows: Readonly<Record<string, T>>, overall: T): [string, T][] {
  const entries = Object.entries(rows);
  return entries.length > 1 ? [...entries, ["total", overall]] : entries;
}

function summaryRow([name, { tasks, passed, passRate, calls }]: [string, Summary]): string[] {
  const errors = calls ? [percent(calls.accuracy), ...ERRORS.map((kind) => calls[kind])] : [];
  return [name, `${passed}/${tasks}`, percent(passRate), ...errors.map(String)];
}

function against({ against, scenarios, overall, baseline }: Comparison): string {
  const heading = ["scenario", "passed", "baseline", "gain", "95% interval"];
  const rows = withTotal(scenarios, overall).map(differenceRow);
  const lines = [`Against ${against}:`, table([heading, ...rows])];
  const { calls } = baseline;
  if (calls) lines.push(`The baseline's call accuracy is ${percent(calls.accuracy)}.`);
  return lines.join("\n");
}

function differenceRow([name, difference]: [string, Difference]): string[] {
  const { tasks, passed, baselinePassed, gain, interval, worse } = difference;
  const counts = [`${passed}/${tasks}`, `${baselinePassed}/${tasks}`];
  return [name, ...counts, points(gain), interval.map(points).join(" to "), worse ? "WORSE" : ""];
}

function layers(counts: NonNullable<Summary["retrieval"]>, comparison?: Comparison): string {
  const recall = [
    `recall@${K} ${counts.recallAtK.toFixed(2)}`,
    `MRR ${counts.mrr.toFixed(2)}`,
    `prohibitions first in ${counts.prohibitionFirst}/${counts.needsProhibition}`,
  ];
  const assembly = [
    `${counts.reached}/${counts.needed} needed rules reached the model`,
    `${counts.conflicts} with a conflict`,
  ];
  const use = [
    `${counts.neededCited}/${counts.needed} cited`,
    `${counts.decorative}/${counts.citations} citations decorative`,
    `${counts.empty}/${counts.tasks} answers with none`,
  ];
  const gain = comparison
    ? [`${points(comparison.overall.gain)} points against ${comparison.against}`]
    : ["not measured"];
  const rows = Object.entries({ recall, assembly, use, gain });
  return table(rows.map(([layer, figures]) => [layer, figures.join(", ")]));
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

function points(share: number): string {
  return `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;
}
