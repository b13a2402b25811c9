/**
 * OpenAI Agents runs a function tool itself, with no permission chain and no journal. So it gets a
 * copy of the tool, whose hooks put each call to the bridge. Its approvals are in the run's context.
 */

import { argumentText } from "../../kernel/record/messages.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Harness } from "../../session/assemble.ts";
import { Bridge, type Conversation, type ForeignCall } from "./bridge.ts";
import type { SessionSource } from "./hold.ts";
import { shown } from "./results.ts";
import { type Facts, OWN_QUESTION, register } from "./tools.ts";

interface Context {
  isToolApproved(call: { toolName: string; callId: string }): boolean | undefined;
  getRejectionMessage?(toolName: string, callId: string): string | undefined;
}

interface Details {
  readonly toolCall?: { readonly callId: string; readonly namespace?: string };
  readonly signal?: AbortSignal;
}

interface AgentsTool extends Pick<Tool, "name" | "description"> {
  readonly parameters: JsonObject;
  readonly deferLoading?: boolean;
  invoke(context: Context, text: string, details?: Details): Promise<unknown>;
  needsApproval(context: Context, input: unknown, callId: string): Promise<boolean>;
  isEnabled(context: Context, agent?: { readonly tools?: readonly AgentsTool[] }): Promise<boolean>;
  /** Only a tool from `agent.asTool()` has this. */
  readonly on?: unknown;
}

/** What the library's default `errorFunction` returns in place of an exception. */
const HIDDEN_EXCEPTION = "An error occurred while running the tool. Please try again.";

/** Call it once. Call what it returns for each request, with the user's input if there is any. */
export function governAgentsTools<Built extends { name: string; invoke: unknown }>(
  harness: Harness,
  tools: readonly Built[],
  facts: Readonly<Record<string, Facts>>,
): (session: SessionSource, input?: Conversation) => Promise<Built[]> {
  const built = tools as readonly unknown[] as readonly AgentsTool[];
  const loans = register(harness, built.map(declared), facts);
  return async (session, input = []) => {
    const bridge = await Bridge.open(session, loans, input);
    const governed = built.map(async (tool) =>
      wrapped(tool, bridge, await isNeverAsked(tool, facts[tool.name], bridge)),
    );
    return (await Promise.all(governed)) as unknown[] as Built[];
  };
}

function declared({ name, description, parameters, invoke, on }: AgentsTool): Omit<Tool, "run"> {
  if (typeof invoke !== "function") {
    const wayOut = "Build it with tool(), or give it to the agent directly.";
    throw new Error(`The tool "${name}" has no invoke to govern. ${wayOut}`);
  }
  if (on) {
    const problem = "It is from asTool(), whose result does not say whether its agent finished.";
    const wayOut = "Give it to the agent directly, and govern the tools inside it.";
    throw new Error(`The tool "${name}" cannot be governed. ${problem} ${wayOut}`);
  }
  return { name, description, inputSchema: parameters };
}

/**
 * The library asks a person about unreadable arguments unless `needsApproval` is one of its own
 * constants. So a tool keeps that constant if no call of it is expected to wait.
 */
async function isNeverAsked(
  tool: AgentsTool,
  { risk, policy, sends, access }: Facts = {},
  bridge: Bridge,
): Promise<boolean> {
  if (!bridge.canWait) return true;
  if (risk !== "L1" || policy || sends || access || tool.needsApproval.length > 0) return false;
  try {
    const asks = await (tool.needsApproval as () => Promise<boolean>)();
    return !asks && !(await bridge.asksAbout(tool.name));
  } catch {
    // It wanted its arguments, so it is no constant.
    return false;
  }
}

function wrapped(tool: AgentsTool, bridge: Bridge, isQuiet: boolean): AgentsTool {
  const { name } = tool;
  const callOf = (context: Context, text: string, callId: string, space?: string): ForeignCall => {
    const isApproved = context.isToolApproved({ toolName: keyOf(tool, space), callId }) === true;
    return { name, callId, text, isApproved };
  };
  async function needsApproval(this: object, context: Context, input: unknown, callId: string) {
    const asks = await tool.needsApproval(context, input, callId);
    const call = callOf(context, argumentText(input), callId, namespaceOf(this));
    return bridge.needsApproval(call, asks ? OWN_QUESTION : undefined);
  }
  const governed: AgentsTool & { outputSchema: undefined } = {
    ...tool,
    // A report would not fit it. The tool's own `invoke` still checks its result.
    outputSchema: undefined,
    get needsApproval() {
      return isQuiet && !bridge.hasMissed(name) ? tool.needsApproval : needsApproval;
    },
    async invoke(context, text, details) {
      const run: Tool["run"] = async (input, { signal }) => {
        const judged = JSON.stringify(input);
        const result = await tool.invoke(context, judged, withSignal(details, signal));
        if (result !== HIDDEN_EXCEPTION) return result;
        throw new Error("its library hid the cause. To see it, set errorFunction: null.");
      };
      const { callId = "", namespace } = details?.toolCall ?? {};
      const call = callOf(context, text, callId, namespace);
      return shown(await bridge.execute(call, run, details?.signal));
    },
    // The library does not tell a tool of a rejection. It does ask this before each turn.
    async isEnabled(context, agent) {
      const copy = agent?.tools?.find(({ invoke }) => invoke === governed.invoke);
      const toolName = keyOf(tool, namespaceOf(copy ?? this));
      await bridge.closeRejected(name, (callId) =>
        context.isToolApproved({ toolName, callId }) === false
          ? { reason: context.getRejectionMessage?.(toolName, callId) }
          : undefined,
      );
      return tool.isEnabled(context, agent);
    },
  };
  return governed;
}

/** The name under which the library keeps a tool's approvals. */
function keyOf({ name, deferLoading }: AgentsTool, namespace: string | undefined): string {
  if (namespace && namespace !== name) return JSON.stringify(["namespaced", namespace, name]);
  return deferLoading ? JSON.stringify(["deferred_top_level", name]) : name;
}

/** `toolNamespace` returns a copy of a tool, with the namespace under a symbol. */
function namespaceOf(tool: object = {}): string | undefined {
  const key = Object.getOwnPropertySymbols(tool).find(
    ({ description }) => description === "functionToolNamespace",
  );
  return key && Reflect.get(tool, key);
}

/** A spread would drop the hidden fields in which the library passes on the run's settings. */
function withSignal(details: Details | undefined, signal: AbortSignal): Details {
  const { signal: _, ...fields } = Object.getOwnPropertyDescriptors(details ?? ({} as Details));
  return Object.defineProperties({ signal }, fields);
}
