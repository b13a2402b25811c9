/**
 * A sub-agent is a session with a parent. It starts with an empty history and gives back only its
 * answer, so the parent's window is spared the work. There is no check of its powers here: each of
 * its calls is put to the parent's chain as well as its own.
 */
import { COUNT, only } from "../../governance/settings.ts";
import type { Harness } from "../../harness.ts";
import { defineTool } from "../../kernel/tool.ts";
import type { Loaded, Module } from "../host.ts";

/** A sub-agent may have helpers of its own, and they may not. */
export const DEFAULT_DEPTH = 2;
const TASK_MS = 30 * 60_000;

export function subAgents(roles: readonly string[], maxDepth = DEFAULT_DEPTH): Loaded {
  let harness: Harness;
  const depths = new Map<string, number>();

  const delegate = defineTool({
    name: "delegate",
    description:
      "Gives a task to a sub-agent, and returns its answer. It sees only the task, so say all that it needs.",
    inputSchema: {
      type: "object",
      properties: { task: { type: "string", minLength: 1 }, role: { enum: roles } },
      required: ["task"],
    },
    // Not L1, or two sub-agents of one turn would overlap, and with them their writes.
    risk: "L2",
    idempotent: false,
    timeoutMs: TASK_MS,
    outputSchema: { type: "string" },
    access: () => ({}),
    async run({ task, role }, { session, agent: parent = session, callId, signal, fail }) {
      const depth = (depths.get(parent) ?? 0) + 1;
      if (depth > maxDepth)
        return fail("too_deep", `Sub-agents go only ${maxDepth} deep. Do the task yourself.`);
      const name = `${role ?? "agent"}-${callId}`;
      const child = harness.session(name, { parent, role });
      depths.set(name, depth);
      try {
        const { reason, text, detail = "" } = await child.run(task, { signal });
        return reason === "done"
          ? text
          : fail(reason, `The sub-agent stopped (${reason}). ${detail}\n${text}`.trim());
      } finally {
        depths.delete(name);
        await child.close();
      }
    },
  });

  return {
    tools: [delegate],
    start(started) {
      harness = started;
    },
  };
}

export const { schema, load }: Module<boolean | { maxDepth?: number }> = {
  schema: () => ({ anyOf: [{ type: "boolean" }, only({ maxDepth: COUNT })] }),
  async load(settings, { roles }) {
    const value = settings.at(-1)?.value;
    return value ? subAgents(roles, value === true ? undefined : value.maxDepth) : undefined;
  },
};
