/**
 * The solution as it stands at a stage, with no markers in it and no copies of it. Its parts are in
 * the order of the stages. A cut drops the later parts, and then every line that needs one of them.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "../../../test/support/bundle.mjs";
import { inScratch } from "../transcript.ts";
import { textOf } from "./rules.ts";
import { STAGES } from "./stages.ts";

/** From this declaration on, the solution joins the parts. Every cut keeps it. */
const WIRING = "perform";
/** A blank line, and then an unindented one. */
const BETWEEN_BLOCKS = /\n\n(?=\S)/;
const DECLARATION = /^(?:async )?(?:function|const|class|interface|type) (\w+)/m;

export function solutionAt(stage: number, folder?: string): string {
  const blocks = textOf("solution.ts", folder).split(BETWEEN_BLOCKS);
  const indexOf = (name: string): number => {
    const index = blocks.findIndex((block) => DECLARATION.exec(block)?.[1] === name);
    if (index < 0) throw new Error(`No block of solution.ts begins by declaring ${name}.`);
    return index;
  };
  const from = indexOf(STAGES[stage]?.begins ?? WIRING);
  const later = blocks.splice(from, indexOf(WIRING) - from).join("\n");
  const names = [...later.matchAll(new RegExp(DECLARATION, "gm"))].map(([, name = ""]) => name);
  return withoutUnusedImports(blocks.map((block) => without(names, block)).join("\n\n"));
}

/** Each block that is new or longer at this stage, with a "+" before its new lines. */
export function addedAt(stage: number): string {
  const before = solutionAt(stage - 1).split(BETWEEN_BLOCKS);
  const nameOf = (block: string): string | undefined => DECLARATION.exec(block)?.[1];
  const blocks = solutionAt(stage).split(BETWEEN_BLOCKS);
  const marked = blocks
    .filter((block) => !before.includes(block))
    .map((block) => {
      const old = before.find((each) => nameOf(each) === nameOf(block))?.split("\n") ?? [];
      const mark = (line: string): string => `${old.includes(line) ? " " : "+"}${line}`.trimEnd();
      return block.split("\n").map(mark).join("\n");
    });
  return marked.join("\n\n");
}

/** Node's arguments for running this TypeScript. A bundle starts much faster than tsx. */
export function programFrom(source: string): Promise<string[]> {
  return inScratch((folder) => {
    const file = join(folder, "harness.ts");
    writeFileSync(file, source);
    return bundle([file]);
  });
}

/** A variable that a dropped line declares is missing too, for the rest of its block. */
function without(names: readonly string[], block: string): string {
  const missing = new Set(names);
  const kept = block.split("\n").filter((line) => {
    const code = line.replace(/"[^"]*"|\/[/*].*|^ \*.*/g, "");
    if (!code.match(/\w+/g)?.some((word) => missing.has(word))) return true;
    const [, declared] = /^\s*const (\w+)/.exec(line) ?? [];
    if (declared) missing.add(declared);
    return false;
  });
  return kept.join("\n");
}

function withoutUnusedImports(source: string): string {
  return source.replace(/^import \{ (\w+).*\n/gm, (line, name) =>
    source.includes(`${name}(`) ? line : "",
  );
}
