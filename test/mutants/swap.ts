import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const copies = mkdtempSync(join(tmpdir(), "bridle-mutants-"));
process.on("exit", () => rmSync(copies, { recursive: true, force: true }));
let count = 0;

/** Writes the changed copy of a mutant's file. Returns a text if the mutant no longer fits it. */
export function swapFor({ file, text, replacement }) {
  const real = join(ROOT, "src", file);
  if (!existsSync(real)) return `there is no src/${file}.`;
  let source = readFileSync(real, "utf8");
  for (const [index, each] of [text].flat().entries()) {
    const parts = source.split(each);
    if (parts.length !== 2) return `src/${file} has its text ${parts.length - 1} times.`;
    source = parts.join([replacement].flat()[index]);
  }
  const mine = join(copies, `${count++}.ts`);
  const fromReal = (_, path) => `from ${JSON.stringify(join(dirname(real), path))}`;
  writeFileSync(mine, source.replace(/from "(\.[^"]+)"/g, fromReal));
  return { real, mine };
}
