/** Shows a change to the person who must approve it: the lines that go, and the lines that come. */

const CONTEXT = 2;
/** How far to look for the place where two texts agree again. Past that, all counts as changed. */
const LOOKAHEAD = 200;

export function diff(name: string, before: string, after: string): string {
  const old = linesIn(before);
  const next = linesIn(after);
  const rows: string[] = [];
  for (let [i, j] = [0, 0]; i < old.length || j < next.length; ) {
    if (old[i] === next[j]) {
      rows.push(` ${old[i++]}`);
      j++;
      continue;
    }
    const [oldEnd, nextEnd] = nextAgreement(old, i, next, j);
    while (i < oldEnd) rows.push(`-${old[i++]}`);
    while (j < nextEnd) rows.push(`+${next[j++]}`);
  }

  const isShown = (index: number): boolean =>
    rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some((row) => row[0] !== " ");
  const shown: string[] = [];
  let line = 1;
  for (const [index, row] of rows.entries()) {
    if (isShown(index)) {
      if (index === 0 || !isShown(index - 1)) shown.push(`@@ ${name}, line ${line}`);
      shown.push(row);
    }
    if (row[0] !== "+") line++;
  }
  return shown.join("\n") || `@@ ${name}: no line changes`;
}

function nextAgreement(old: string[], i: number, next: string[], j: number): [number, number] {
  for (let distance = 1; distance <= LOOKAHEAD; distance++) {
    for (let gone = 0; gone <= distance; gone++) {
      const a = i + gone;
      const b = j + distance - gone;
      if (a < old.length && old[a] === next[b]) return [a, b];
    }
  }
  return [old.length, next.length];
}

function linesIn(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}
