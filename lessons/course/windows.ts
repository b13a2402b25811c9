/** The few lessons that cannot work on native Windows say so, before they fail in some odd way. */
import type { Lesson } from "./lessons.ts";

type Use = "exercise" | "program";

/** By the lesson's folder: what it needs that Windows lacks, and for what. */
const NEEDS: Readonly<Record<string, { readonly what: string; readonly uses: readonly Use[] }>> = {
  "07-scope": { what: "symlinks and Linux paths", uses: ["exercise", "program"] },
  "15-mcp": { what: "the path rules", uses: ["program"] },
  "16-hooks-and-skills": { what: "the path rules", uses: ["program"] },
  "18-retrieval": { what: "the path rules", uses: ["program"] },
  "19-evaluation": { what: "the path rules", uses: ["program"] },
  "21-sandbox": { what: "a Linux shell and its sandbox", uses: ["exercise", "program"] },
};

/** Throws on Windows if this use of the lesson needs Linux. */
export function refuseWithoutWsl({ name, number }: Lesson, use: Use): void {
  const need = NEEDS[name];
  if (process.platform !== "win32" || !need?.uses.includes(use)) return;
  throw new Error(`Lesson ${number}'s ${use} uses ${need.what}, so on Windows it needs WSL.`);
}
