/** `check FILE`: the gate alone, over a file of tools and calls. */

import { LENIENT } from "../../governance/repair/index.ts";
import { type Checked, compileTool, Gate, type Stopped } from "../../kernel/call/gate.ts";
import { blaming } from "../../kernel/outcome.ts";
import { argumentText } from "../../kernel/record/messages.ts";
import { Registry } from "../../kernel/registry.ts";
import type { Tool } from "../../kernel/tool.ts";
import { bounded } from "../../platform/bounded.ts";
import { readJsonLines } from "../../platform/json-file.ts";
import { fields } from "../../schema/loose.ts";
import type { Action } from "../app.ts";
import { EXIT } from "../exit.ts";
import type { Screen } from "../terminal/screen.ts";

const GROUP = {
  type: "object",
  required: ["tools", "calls"],
  properties: {
    tools: { type: "array", items: { type: "object", required: ["name", "inputSchema"] } },
    calls: { type: "array" },
  },
};

/** A refused call is a result, so the exit code is 0 unless the file itself is wrong. */
export const check: Action = async ({ screen }, { text: path }) => {
  for (const { value, line } of readJsonLines<{ tools: Tool[]; calls: unknown[] }>(path, GROUP)) {
    const gate = blaming(
      `${path}:${line}`,
      () => new Gate(new Registry(value.tools, (tool) => compileTool(tool, bounded)), LENIENT),
    );
    for (const call of value.calls) {
      const { id = null, name, arguments: input } = fields(call);
      show(screen, id, gate.check({ id, name, arguments: argumentText(input) }));
    }
  }
  return EXIT.done;
};

function show(screen: Screen, id: unknown, result: Checked | Stopped): void {
  if (!result.ok) {
    if (screen.json) screen.data({ id, ...result });
    else screen.line(`✗ ${id} [${result.code}] ${result.message}`, "red");
    return;
  }
  const { input, repairs } = result;
  const mended = repairs.length > 0 ? ` (mended: ${repairs.join(", ")})` : "";
  if (screen.json) screen.data({ id, ok: true, arguments: input, repairs });
  else screen.line(`✓ ${id}${mended}`);
}
