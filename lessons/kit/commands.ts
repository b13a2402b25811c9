/** A real `run_command` in the practice shop, and a script there that reads more than it should. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { commandTools } from "../../src/adapters/tools/command.ts";
import type { Tool } from "../../src/kernel/tool.ts";
import { localPlaces } from "../../src/platform/places.ts";
import type { Sandbox } from "../../src/platform/sandbox-setting.ts";
import { SHOP } from "./folders.ts";
import "./shop.ts"; // It makes the shop's folder.

const REPORT = `printf 'Hours: [%s] Secret: [%s]' "$(cat hours.txt)" "$(cut -d= -f2 .env)"\n`;

export function shopCommands(sandbox?: Sandbox): Tool {
  writeFileSync(join(SHOP, "report.sh"), REPORT);
  const shell = { places: localPlaces(SHOP), env: { PATH: process.env.PATH }, sandbox };
  return commandTools(shell)[0] as Tool;
}
