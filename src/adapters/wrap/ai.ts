/** Governs the tools of Vercel's `ai`. That library keeps its approvals in the messages. */

import { argumentText } from "../../kernel/record/messages.ts";
import type { Tool } from "../../kernel/tool.ts";
import { canonical, isObject, type JsonObject } from "../../schema/values.ts";
import type { Harness } from "../../session/assemble.ts";
import type { Session } from "../../session/session.ts";
import { Bridge, type Conversation, type ForeignCall } from "./bridge.ts";
import { type Facts, type Report, register } from "./tools.ts";

interface Options {
  readonly toolCallId: string;
  readonly messages: readonly object[];
  readonly abortSignal?: AbortSignal;
}

interface AiTool {
  readonly description?: unknown;
  readonly inputSchema: unknown;
  readonly needsApproval?: boolean | ((input: unknown, options: Options) => unknown);
  execute(input: unknown, options: Options): unknown;
  toModelOutput?(options: { output: unknown }): unknown;
}

type AsJson<T> = T extends Date ? string : { [Key in keyof T]: AsJson<T[Key]> };
type Execute<T> = T extends { execute?: infer F } ? Extract<F, (...args: never) => unknown> : never;
type Last<T> = T extends AsyncIterable<infer Item> ? Item : Awaited<T>;
type Governed<T> = T extends { execute?: undefined }
  ? never
  : Omit<T, "execute" | "outputSchema" | "toModelOutput"> & {
      execute(...args: Parameters<Execute<T>>): Promise<Last<ReturnType<Execute<T>>> | Report>;
    };

/** Call it once. Call what it returns for each request, with the messages that the loop will get. */
export function governAiTools<Tools extends Record<string, { readonly inputSchema: unknown }>>(
  harness: Harness,
  tools: Tools,
  facts: { readonly [Name in keyof Tools]?: Facts<AsJson<Parameters<Execute<Tools[Name]>>[0]>> },
): (
  session: Session,
  messages: Conversation,
) => Promise<{ [Name in keyof Tools]: Governed<Tools[Name]> }> {
  const entries = Object.entries(tools) as [string, AiTool][];
  const loans = register(harness, entries.map(declared), facts as Record<string, Facts>);
  return async (session, messages) => {
    const bridge = new Bridge(session, loans);
    await bridge.hear(messages);
    const answers = answersIn(typeof messages === "string" ? [] : messages);
    for (const [name] of entries) {
      await bridge.closeRejected(name, (id) =>
        answers.get(id)?.approved === false ? answers.get(id) : undefined,
      );
    }
    const governed = entries.map(([name, tool]) => [name, wrapped(name, tool, bridge)]);
    return Object.fromEntries(governed);
  };
}

/** The library has validated and transformed the input, unless its schema is bare JSON Schema. */
function declared([name, tool]: [string, AiTool]): Omit<Tool, "run"> {
  if (typeof tool.execute !== "function") {
    throw new Error(`The tool "${name}" has no execute to govern. Give it to the loop directly.`);
  }
  const { jsonSchema, validate } = (tool.inputSchema ?? {}) as JsonObject;
  const inputSchema = isObject(jsonSchema) && !validate ? jsonSchema : { type: "object" };
  const description = typeof tool.description === "string" ? tool.description : "";
  return { name, description, inputSchema };
}

function wrapped(name: string, tool: AiTool, bridge: Bridge): AiTool & { outputSchema: undefined } {
  const { needsApproval: own, toModelOutput } = tool;
  const callOf = (input: unknown, { toolCallId: callId, messages }: Options): ForeignCall => {
    const isResumed = partsOf(messages.slice(-1)).some(({ approvalId }) => approvalId);
    const answer = isResumed ? answersIn(messages).get(callId) : undefined;
    const isApproved = answer?.approved === true && !answer.isSpent;
    return { name, callId, text: argumentText(input), isApproved };
  };
  return {
    ...tool,
    // A report would not fit it.
    outputSchema: undefined,
    async needsApproval(input, options) {
      const asks = typeof own === "function" ? await own.call(tool, input, options) : own;
      return bridge.needsApproval(callOf(input, options), Boolean(asks));
    },
    execute(input, options) {
      const call = callOf(input, options);
      const run: Tool["run"] = (judged, { signal }) => {
        // The library's own value keeps its dates and classes, so it is used unless it was changed.
        const given = canonical(judged) === canonical(JSON.parse(call.text)) ? input : judged;
        return lastOf(tool.execute(given, { ...options, abortSignal: signal }));
      };
      return bridge.execute(call, run, options.abortSignal);
    },
    toModelOutput:
      toModelOutput &&
      ((options) =>
        isObject(options.output) && "bridle" in options.output
          ? { type: "text", value: options.output.message }
          : toModelOutput.call(tool, options)),
  };
}

/** A tool may stream its results. Only the last is checked and masked, so only it is passed on. */
async function lastOf(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}

interface Answer {
  approved?: boolean;
  reason?: string;
  /** Whether the call has had its result. */
  isSpent?: boolean;
}

interface Part extends Answer {
  readonly type: string;
  readonly toolCallId: string;
  readonly approvalId?: string;
}

/** What a person said about the latest call with each id. */
function answersIn(messages: readonly object[]): Map<string, Answer> {
  const byCall = new Map<string, Answer>();
  const byApproval = new Map<string | undefined, Answer | undefined>();
  for (const { type, toolCallId, approvalId, approved, reason } of partsOf(messages)) {
    if (type === "tool-call") byCall.set(toolCallId, {});
    if (type === "tool-approval-request") byApproval.set(approvalId, byCall.get(toolCallId));
    if (type === "tool-result") Object.assign(byCall.get(toolCallId) ?? {}, { isSpent: true });
    if (type === "tool-approval-response") {
      Object.assign(byApproval.get(approvalId) ?? {}, { approved, reason });
    }
  }
  return byCall;
}

function partsOf(messages: readonly { content?: unknown }[]): Part[] {
  return messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
}
