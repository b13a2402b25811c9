/**
 * When two passages give one rule, the newer stands for both, and whoever reads it is told so. If
 * their versions do not show which is newer, both stand.
 */
import { ISO_DATE, type Passage, placeOf } from "./passages.ts";

export interface Dated {
  readonly passage: Passage;
  /** When its file last changed. */
  readonly modified: number;
}

export interface Versions {
  /** For a passage of a rule with several versions, the passages that stand for it. */
  readonly successors: ReadonlyMap<Passage, readonly Passage[]>;
  /** For each passage that has met another version, a sentence that says so. */
  readonly conflicts: ReadonlyMap<Passage, string>;
}

export function settleVersions(all: readonly Dated[]): Versions {
  const successors = new Map<Passage, readonly Passage[]>();
  const conflicts = new Map<Passage, string>();
  const byId = new Map<string, Passage[]>();
  const byNumber = new Intl.Collator("en", { numeric: true });
  const rules = all.filter(({ passage }) => passage.rule);
  rules.sort((a, b) => newestFirst(a, b, byNumber));
  for (const { passage } of rules) {
    const id = passage.rule?.id ?? "";
    if (!byId.has(id)) byId.set(id, []);
    byId.get(id)?.push(passage);
  }
  for (const [id, passages] of byId) {
    const [newest] = passages as [Passage];
    const other = passages.find(({ rule }) => rule !== newest.rule);
    if (!other) continue;
    const rivals = passages.filter(({ binding }) => binding === newest.binding);
    const doubt = doubtAbout(rivals);
    const standing = doubt ? rivals : rivals.filter(({ rule }) => rule === newest.rule);
    for (const each of passages) {
      if (doubt || !standing.includes(each)) successors.set(each, standing);
    }
    const [winner, loser] = [newest, other].map(placeOf);
    const settled = `${id} has two versions: ${winner} replaces ${loser}.`;
    const open = `${id} has two versions, ${winner} and ${loser}, and both are shown. ${doubt}`;
    conflicts.set(newest, doubt ? open : settled);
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

/** Such as `2`, `1.10` or `2.0-beta`. */
const NUMBER = /^\d+(\.\d+)*(-?[a-z][\w.]*|-\d+)?$/i;
/** Such as `20.12.2025`, which has the form of a number. */
const YEAR_LAST = /^\d\d[.-]\d\d[.-]\d\d$|^(\d\d?[.-]){1,2}(19|20)\d\d$/;

/** Says why these cannot be put in order, or returns `undefined` if they can. */
function doubtAbout(passages: readonly Passage[]): string | undefined {
  const versions = [...new Set(passages.flatMap(({ version }) => version || []))];
  const areDates = versions.every((each) => ISO_DATE.test(each));
  const areNumbers = versions.every((each) => NUMBER.test(each) && !YEAR_LAST.test(each));
  if (versions.length < 2 || areDates || areNumbers) return undefined;
  const quoted = versions.map((each) => `"${each}"`).join(" and ");
  return `${quoted} cannot be compared. Give each an ISO date (YYYY-MM-DD), or each a number.`;
}
