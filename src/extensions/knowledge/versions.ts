/** When two passages give one rule, the newer stands for both, and whoever reads it is told so. */
import { type Passage, placeOf } from "./passages.ts";

export interface Dated {
  readonly passage: Passage;
  /** When its file last changed. */
  readonly modified: number;
}

export interface Versions {
  /** For each passage of an old version, the passages of the newest. */
  readonly successors: ReadonlyMap<Passage, readonly Passage[]>;
  /** For each passage that has replaced another, a sentence that says so. */
  readonly conflicts: ReadonlyMap<Passage, string>;
}

export function settleVersions(all: readonly Dated[]): Versions {
  const successors = new Map<Passage, readonly Passage[]>();
  const conflicts = new Map<Passage, string>();
  const newest = new Map<string, Passage[]>();
  const byNumber = new Intl.Collator("en", { numeric: true });
  const rules = all.filter(({ passage }) => passage.rule);
  rules.sort((a, b) => newestFirst(a, b, byNumber));
  for (const { passage } of rules) {
    const id = passage.rule?.id ?? "";
    const parts = newest.get(id) ?? [];
    newest.set(id, parts);
    const [winner = passage] = parts;
    if (winner.rule === passage.rule) {
      parts.push(passage);
      continue;
    }
    successors.set(passage, parts);
    const conflict = `${id} has two versions: ${placeOf(winner)} replaces ${placeOf(passage)}.`;
    if (!conflicts.has(winner)) conflicts.set(winner, conflict);
  }
  return { successors, conflicts };
}

/** A plain document never replaces a compliance rule, however new it is. */
function newestFirst(first: Dated, second: Dated, byNumber: Intl.Collator): number {
  const { passage: a } = first;
  const { passage: b } = second;
  return (
    Number(b.binding) - Number(a.binding) ||
    byNumber.compare(b.version ?? "", a.version ?? "") ||
    second.modified - first.modified ||
    (b.rule?.line ?? 0) - (a.rule?.line ?? 0)
  );
}
