/** Fits the practice tools to a lesson's list of parts. */
import { declared } from "../../src/kernel/declarations.ts";
import type { Part } from "../../src/kernel/part.ts";
import type { Tool } from "../../src/kernel/tool.ts";
import { shopTools } from "./shop.ts";

/**
 * The shop's tools, without the fields that none of `parts` enforces. The kernel refuses a tool with
 * such a field. Only a lesson should drop one, to show what goes wrong without that guard.
 */
export function toolsFor(parts: readonly Part[]): Tool[] {
  const known = declared(parts, "tool");
  return shopTools.map((tool) => {
    const fields = Object.entries(tool).filter(([name]) => Object.hasOwn(known, name));
    return Object.fromEntries(fields) as unknown as Tool;
  });
}
