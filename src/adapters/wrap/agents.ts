/** Governs the function tools of OpenAI Agents. That library keeps its approvals in the run's context. */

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
  /** Set when the run of an agent that is a tool is resumed. */
  readonly resumeState?: string;
  readonly signal?: AbortSignal;
}

interface AgentsTool extends Pick<Tool, "name" | "description"> {
  readonly parameters: JsonObject;
  readonly deferLoading?: boolean;
  invoke(context: Context, text: string, details?: Details): Promise<unknown>;
  needsApproval(context: Context, input: unknown, callId: string): Promise<boolean>;
  isEnabled(context: Context, agent?: { readonly tools?: readonly AgentsTool[] }): Promise<boolean>;
  /** Only a tool from `agent.asTool()` has this. It returns that tool. */
  on?(...args: unknown[]): unknown;
}

const NO_ANSWER =
  "ended without an answer, as an agent does when one of its tools needs approval. " +
  "Bridle cannot resume it. Give this tool to the agent directly, and govern the tools inside it.";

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

function declared({ name, description, parameters, invoke }: AgentsTool): Omit<Tool, "run"> {
  if (typeof invoke === "function") return { name, description, inputSchema: parameters };
  const wayOut = "Build it with tool(), or give it to the agent directly.";
  throw new Error(`The tool "${name}" has no invoke to govern. ${wayOut}`);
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
      if (details?.resumeState) throw new Error(`The tool "${name}" ${NO_ANSWER}`);
      const run: Tool["run"] = async (input, { signal, fail }) => {
        const result = await tool.invoke(
          context,
          JSON.stringify(input),
          withSignal(details, signal),
        );
        return tool.on && result === "" ? fail("no_answer", `${name} ${NO_ANSWER}`) : result;
      };
      const { callId = "", namespace } = details?.toolCall ?? {};
      const ended = await bridge.execute(
        callOf(context, text, callId, namespace),
        run,
        details?.signal,
      );
      if (ended.code === "no_answer") throw new Error(`The tool "${name}" ${NO_ANSWER}`);
      return shown(ended);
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
  if (tool.on) governed.on = (...args) => tool.on?.(...args) && governed;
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

/** A spread would drop the hidden fields from which an inner agent inherits the run's settings. */
function withSignal(details: Details | undefined, signal: AbortSignal): Details {
  const { signal: _, ...fields } = Object.getOwnPropertyDescriptors(details ?? ({} as Details));
  return Object.defineProperties({ signal }, fields);
}
