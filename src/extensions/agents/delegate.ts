/**
 * A sub-agent is a session with a parent. It starts with an empty history and gives back only its
 * answer, so the parent's window is spared the work. There is no check of its powers here: each of
 * its calls is put to the parent's chain as well as its own.
 */

import { DELEGATES } from "../../governance/flow/index.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import type { Event } from "../../kernel/record/events.ts";
import { textOf } from "../../kernel/record/messages.ts";
import { cut } from "../../kernel/text.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { COUNT, only, SWITCH } from "../../schema/shapes.ts";
import type { Harness } from "../../session/assemble.ts";
import type { Loaded, Module } from "../host.ts";

/** A sub-agent may have helpers of its own, and they may not. */
const DEFAULT_DEPTH = 2;
const TASK_MS = 30 * 60_000;
/** Characters of each call and result in the account of a sub-agent that stopped short. */
const DETAIL = 400;

export function subAgents(roles: readonly string[], maxDepth = DEFAULT_DEPTH): Loaded {
  let harness: Harness;
  /** Of each sub-agent that is running, by its name. */
  const depths = new Map<string, number>();

  async function runAgent(
    task: string,
    role: string | undefined,
    context: ToolContext,
  ): Promise<string | Error> {
    const { session, agent: parent = session, callId, signal, fail, soFar } = context;
    const depth = (depths.get(parent) ?? 0) + 1;
    if (depth > maxDepth) {
      return fail("too_deep", `Sub-agents can nest only ${maxDepth} deep. Do the task yourself.`);
    }
    const name = `${role ?? "agent"}-${callId}`;
    const child = harness.session(name, { parent, role });
    depths.set(name, depth);
    const work: string[] = [];
    const stopListening = harness.on("*", (event) => {
      if (event.session === session && event.agent === name) work.push(lineFor(event));
    });
    const account = (): string => work.filter(Boolean).join("\n");
    soFar(account);
    try {
      const { reason, text, detail = "" } = await child.run(task, { signal });
      if (reason === "done") return text;
      return fail(reason, `The sub-agent stopped (${reason}). ${detail}\n${account()}`.trim());
    } finally {
      stopListening();
      depths.delete(name);
      await child.close();
    }
  }

  const delegate = defineTool({
    name: "delegate",
    description: "Gives a task to a sub-agent, which sees nothing else, and returns its answer.",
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
    run: ({ task, role }, context) => runAgent(task, role, context),
  });

  return {
    tools: [Object.assign(delegate, { [DELEGATES]: true })],
    start(started) {
      harness = started;
    },
  };
}

/** Without these lines, the parent would repeat the work, and not know what had changed. */
function lineFor(event: Event): string {
  if (event.type === "turn_finished") return textOf(event.blocks);
  if (event.type === "call_proposed") return `call: ${event.tool} ${cut(event.arguments, DETAIL)}`;
  if (event.type !== "call_finished") return "";
  return `${event.tool} ${event.status}: ${cut(event.output, DETAIL)}`;
}

export const { schema, load }: Module<boolean | { maxDepth?: number }> = {
  schema: () => ({ anyOf: [SWITCH, only({ maxDepth: COUNT })] }),
  async load(settings, { roles }) {
    const value = settings.at(-1)?.value;
    return value ? subAgents(roles, value === true ? undefined : value.maxDepth) : undefined;
  },
};
