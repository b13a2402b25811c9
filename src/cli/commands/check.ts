/** `check FILE`: the gate alone, over a file of tools and calls. */
import { Gate } from "../../governance/gate.ts";
import { argumentText } from "../../kernel/messages.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { Registry } from "../../kernel/registry.ts";
import type { Tool } from "../../kernel/tool.ts";
import { bounded } from "../../platform/bounded.ts";
import { readJsonLines } from "../../platform/json-file.ts";
import { isObject } from "../../schema/values.ts";
import { EXIT } from "../app.ts";
import type { Run } from "../commands.ts";

const GROUP = {
  type: "object",
  required: ["tools", "calls"],
  properties: {
    tools: { type: "array", items: { type: "object", required: ["name", "inputSchema"] } },
    calls: { type: "array" },
  },
};

/** A refused call is a result, so the exit code is 0 unless the file itself is wrong. */
export const check: Run = async ({ screen }, path) => {
  for (const { value, line } of readJsonLines<{ tools: Tool[]; calls: unknown[] }>(path, GROUP)) {
    const gate = gateFor(value.tools, `${path}:${line}`);
    for (const call of value.calls) {
      const { id = null, name, arguments: input } = isObject(call) ? call : {};
      const result = gate.check({ id, name, arguments: argumentText(input) });
      if (screen.json) {
        screen.data(
          result.ok
            ? { id, ok: true, arguments: result.input, repairs: result.repairs }
            : { id, ...result },
        );
      } else if (result.ok) {
        screen.line(
          `✓ ${id}${result.repairs.length > 0 ? ` (mended: ${result.repairs.join(", ")})` : ""}`,
        );
      } else {
        screen.line(`✗ ${id} [${result.code}] ${result.message}`, "red");
      }
    }
  }
  return EXIT.done;
};

function gateFor(tools: readonly Tool[], where: string): Gate {
  try {
    return new Gate(new Registry(tools), bounded);
  } catch (error) {
    throw new Error(`${where}: ${messageOf(error)}`);
  }
}
