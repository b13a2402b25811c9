/** Governs the function tools of OpenAI Agents. That library keeps its approvals in the run's context. */

import { argumentText } from "../../kernel/record/messages.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Harness } from "../../session/assemble.ts";
import type { Session } from "../../session/session.ts";
import { Bridge, type Conversation, type ForeignCall } from "./bridge.ts";
import { type Facts, register } from "./tools.ts";

interface Context {
  isToolApproved(call: { toolName: string; callId: string }): boolean | undefined;
  getRejectionMessage?(toolName: string, callId: string): string | undefined;
}

interface Details {
  readonly toolCall?: { readonly callId: string };
  readonly signal?: AbortSignal;
}

interface AgentsTool extends Pick<Tool, "name" | "description"> {
  readonly parameters: JsonObject;
  invoke(context: Context, text: string, details?: Details): Promise<unknown>;
  needsApproval(context: Context, input: unknown, callId: string): Promise<boolean>;
  isEnabled(context: Context, agent: unknown): Promise<boolean>;
}

/** Call it once. Call what it returns for each request, with the user's input if there is any. */
export function governAgentsTools<Built extends { name: string; invoke: unknown }>(
  harness: Harness,
  tools: readonly Built[],
  facts: Readonly<Record<string, Facts>>,
): (session: Session, input?: Conversation) => Promise<Built[]> {
  const built = tools as readonly unknown[] as readonly AgentsTool[];
  const loans = register(harness, built.map(declared), facts);
  return async (session, input = []) => {
    const bridge = new Bridge(session, loans);
    await bridge.hear(input);
    return built.map((tool) => wrapped(tool, bridge)) as unknown[] as Built[];
  };
}

function declared({ name, description, parameters, invoke }: AgentsTool): Omit<Tool, "run"> {
  if (typeof invoke === "function") return { name, description, inputSchema: parameters };
  const wayOut = "Build it with tool(), or give it to the agent directly.";
  throw new Error(`The tool "${name}" has no invoke to govern. ${wayOut}`);
}

function wrapped(tool: AgentsTool, bridge: Bridge): AgentsTool & { outputSchema: undefined } {
  const { name } = tool;
  const callOf = (context: Context, text: string, callId: string): ForeignCall => {
    const isApproved = context.isToolApproved({ toolName: name, callId }) === true;
    return { name, callId, text, isApproved };
  };
  return {
    ...tool,
    // A report would not fit it. The tool's own `invoke` still checks its result.
    outputSchema: undefined,
    async needsApproval(context, input, callId) {
      const asks = await tool.needsApproval(context, input, callId);
      return bridge.needsApproval(callOf(context, argumentText(input), callId), asks);
    },
    invoke(context, text, details) {
      const run: Tool["run"] = (input, { signal }) =>
        tool.invoke(context, JSON.stringify(input), { ...details, signal });
      const call = callOf(context, text, details?.toolCall?.callId ?? "");
      return bridge.execute(call, run, details?.signal);
    },
    // The library does not tell a tool of a rejection. It does ask this before each turn.
    async isEnabled(context, agent) {
      await bridge.closeRejected(name, (callId) =>
        context.isToolApproved({ toolName: name, callId }) === false
          ? { reason: context.getRejectionMessage?.(name, callId) }
          : undefined,
      );
      return tool.isEnabled(context, agent);
    },
  };
}
