/** Loads the tools that a user's module exports. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../kernel/outcome.ts";
import type { Tool } from "../../kernel/tool.ts";

export async function importTools(path: string): Promise<Tool[]> {
  if (!existsSync(path)) throw new Error(`There is no file of tools at ${path}.`);
  const module = await import(pathToFileURL(resolve(path)).href).catch((error) => {
    throw new Error(`${path} cannot be loaded: ${messageOf(error)}`);
  });
  // Outside a package of modules, a TypeScript file arrives wrapped once more.
  const tools = module.default?.default ?? module.default;
  if (Array.isArray(tools)) return tools;
  throw new Error(`${path} must export its tools as a list: export default [myTool];`);
}
