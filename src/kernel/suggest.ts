/**
 * Finds the name that was probably meant, so that a near miss costs one more try and not five.
 * It only ever suggests: `delete_user` is a near miss of `delete_users`. Lesson 4.
 */

/** Below this similarity a guess misleads more often than it helps. */
const THRESHOLD = 0.6;
/** More than a few suggestions do not help the reader to choose. */
const MAX_SUGGESTIONS = 3;

/** The candidates that are close to `name`, the closest first. */
export function suggest(name: string, candidates: Iterable<string>): string[] {
  const spellings = [name, unwrap(name)].map(fold);
  return [...candidates]
    .map((candidate) => ({
      candidate,
      score: Math.max(...spellings.map((spelling) => similarity(spelling, fold(candidate)))),
    }))
    .filter(({ score }) => score >= THRESHOLD)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ candidate }) => candidate);
}

/** Returns ` Did you mean "x"?` to append to a sentence, or "" if no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const [best] = suggest(name, candidates);
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}

/** Levenshtein distance, except that two swapped neighbours are one edit and not two. */
export function editDistance(a: string, b: string): number {
  // rows[i][j] is the distance between the first i letters of a and the first j letters of b.
  const rows: number[][] = [];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 0; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const replace = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const isSwap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swap = isSwap ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, replace, swap));
    }
  }
  return at(a.length, b.length);
}

function similarity(a: string, b: string): number {
  const longest = Math.max(a.length, b.length);
  // The lengths alone can rule a pair out, which keeps an enormous name cheap.
  if (longest === 0 || Math.min(a.length, b.length) / longest < THRESHOLD) return 0;
  return (longest - editDistance(a, b)) / longest;
}

/** `GetTime`, `get-time` and `get_time` are one name. */
function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_./:()-]/g, "");
}

/** Takes off what models wrap around a name: `functions.get_time:0<|channel|>commentary`. */
function unwrap(name: string): string {
  const bare = name.split(/<[|｜][^<>]*>/).find((part) => part.trim() !== "") ?? name;
  return bare.trim().replace(/^(functions?|tools?|default_api)[.:/]|:\d+$/gi, "");
}
