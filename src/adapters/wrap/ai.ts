/**
 * Vercel's `ai` runs a tool itself, with no permission chain and no journal. So it gets a copy of
 * the tool, whose `needsApproval` and `execute` put each call to the bridge.
 */

import type { Answer } from "../../kernel/outcome.ts";
import { argumentText } from "../../kernel/record/messages.ts";
import type { Tool } from "../../kernel/tool.ts";
import { canonical, isObject, type JsonObject } from "../../schema/values.ts";
import type { Harness } from "../../session/assemble.ts";
import { answersIn, isApprovedIn } from "./ai-messages.ts";
import { ModelOutput } from "./ai-output.ts";
import { Bridge, type Conversation, type ForeignCall } from "./bridge.ts";
import type { SessionSource } from "./hold.ts";
import { type Report, shown } from "./results.ts";
import { type Facts, OWN_QUESTION, register } from "./tools.ts";

export interface Options {
  readonly toolCallId: string;
  readonly messages: readonly object[];
  readonly abortSignal?: AbortSignal;
}

/** The key of a governed tool's `Weigh`. */
export const WEIGH = Symbol("weigh");

/** Whether a person must be asked. `given` is what the program's `toolApproval` says, if anything. */
export type Weigh = (input: unknown, options: Options, given?: Answer) => Promise<boolean>;

const BYPASSED =
  "it needs approval, and toolApproval kept the loop from asking Bridle. " +
  "The program must pass toolApproval through governToolApproval";

interface AiTool {
  readonly type?: string;
  readonly outputSchema?: unknown;
  readonly [WEIGH]?: Weigh;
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
  session: SessionSource,
  messages: Conversation,
) => Promise<{ [Name in keyof Tools]: Governed<Tools[Name]> }> {
  const entries = Object.entries(tools) as [string, AiTool][];
  const loans = register(harness, entries.map(declared), facts as Record<string, Facts>);
  return async (session, messages) => {
    const bridge = await Bridge.open(session, loans, messages);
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
  if (tool.type === "provider" && tool.outputSchema) {
    const problem = "Its provider fixes the form of its result, and a refusal does not fit that.";
    const wayOut =
      "Declare it with tool() and a schema of your own, or give it to the loop directly.";
    throw new Error(`The tool "${name}" cannot be governed. ${problem} ${wayOut}`);
  }
  const { jsonSchema, validate } = (tool.inputSchema ?? {}) as JsonObject;
  const inputSchema = isObject(jsonSchema) && !validate ? jsonSchema : { type: "object" };
  const description = typeof tool.description === "string" ? tool.description : "";
  return { name, description, inputSchema };
}

function wrapped(name: string, tool: AiTool, bridge: Bridge): AiTool {
  const convert = tool.toModelOutput?.bind(tool);
  const converter = convert && new ModelOutput(convert, bridge.displayOf(name));
  /** The ids of the calls that the loop has asked about. */
  const weighed = new Set<string>();
  const callOf = (input: unknown, { toolCallId: callId, messages }: Options): ForeignCall => {
    return { name, callId, text: argumentText(input), isApproved: isApprovedIn(messages, callId) };
  };
  const weigh: Weigh = async (input, options, given) => {
    const { needsApproval: own } = tool;
    weighed.add(options.toolCallId);
    if (given) return bridge.needsApproval(callOf(input, options), given);
    const asks = typeof own === "function" ? await own.call(tool, input, options) : own;
    return bridge.needsApproval(callOf(input, options), asks ? OWN_QUESTION : undefined);
  };
  return {
    ...tool,
    // A report would not fit it.
    outputSchema: undefined,
    [WEIGH]: weigh,
    needsApproval: (input, options) => weigh(input, options),
    async execute(input, options) {
      const call = callOf(input, options);
      const run: Tool["run"] = (judged, { signal }) => {
        // The library's own value keeps its dates and classes, so it is used unless it was changed.
        const given = canonical(judged) === canonical(JSON.parse(call.text)) ? input : judged;
        return lastOf(tool.execute(given, { ...options, abortSignal: signal }));
      };
      const cannotAsk = weighed.has(call.callId) ? undefined : BYPASSED;
      const ended = await bridge.execute({ ...call, cannotAsk }, run, options.abortSignal);
      return converter ? converter.resultOf(ended) : shown(ended);
    },
    toModelOutput: converter && ((options) => converter.toModelOutput(options)),
  };
}

/** A tool may stream its results. Only the last is checked and masked, so only it is passed on. */
async function lastOf(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}
