/**
 * Where `toolApproval` of `ai` 7 speaks for a tool, the loop does not call its `needsApproval`, so
 * Bridle could not ask. This puts each such answer to Bridle too, and the stricter one wins.
 */

import type { Answer } from "../../kernel/outcome.ts";
import { type Options, WEIGH, type Weigh } from "./ai.ts";

type Kind = "not-applicable" | "approved" | "denied" | "user-approval";
type Status = Kind | undefined | { readonly type: Kind; readonly reason?: string };

/** Declared as a method, so that a function with the library's own, narrower types fits it. */
type Asked<Args extends unknown[]> = { ask(...args: Args): Status | PromiseLike<Status> }["ask"];
type ForOneTool<Input = unknown> = Asked<
  [Input, Options & { readonly toolContext: unknown; readonly runtimeContext: unknown }]
>;
type InputOf<T> = T extends { execute?(input: infer Input, options: never): unknown }
  ? Input
  : never;
type ToolApproval<Tools> =
  Asked<[Request]> | { readonly [Name in keyof Tools]?: Status | ForOneTool<InputOf<Tools[Name]>> };

interface Request {
  readonly toolCall: { toolName: string; toolCallId: string; input: unknown };
  readonly messages: readonly object[];
  readonly toolsContext?: Readonly<Record<string, unknown>>;
  readonly runtimeContext: unknown;
}

const ANSWERS: Readonly<Record<string, Answer>> = {
  approved: { verdict: "allow", reason: "toolApproval approves it" },
  "user-approval": { verdict: "ask", reason: "toolApproval says so" },
  denied: { verdict: "deny", reason: "toolApproval denies it" },
};

/** Takes the loop's tools and its `toolApproval`, a map or a function. Returns the one to use. */
export function governToolApproval<Tools extends object, const Own extends ToolApproval<Tools>>(
  tools: Tools,
  own: Own,
): NoInfer<Own> {
  const weighs = new Map<string, Weigh>(
    Object.entries(tools).flatMap(([name, tool]) => (tool?.[WEIGH] ? [[name, tool[WEIGH]]] : [])),
  );
  if (weighs.size === 0) {
    const wayOut = "Pass the tools that you give to the loop, and then your toolApproval.";
    throw new Error(`governToolApproval was given no governed tool. ${wayOut}`);
  }
  if (typeof own === "function") {
    return (async (request: Request) => {
      const { toolName, toolCallId, input } = request.toolCall;
      const options = { toolCallId, messages: request.messages };
      const context = request.toolsContext?.[toolName];
      return stricter(
        await (own as (request: Request) => Status)(request),
        weighs.get(toolName),
        input,
        { ...options, context },
      );
    }) as unknown as Own;
  }
  const entries = Object.entries(own ?? {}).map(([name, entry]) => {
    const weigh = weighs.get(name);
    const governed: ForOneTool = async (input, options) => {
      const status = typeof entry === "function" ? await entry(input, options) : entry;
      return stricter(status, weigh, input, { ...options, context: options.toolContext });
    };
    return [name, weigh ? governed : entry];
  });
  return Object.fromEntries(entries) as Own;
}

async function stricter(
  status: Status,
  weigh: Weigh | undefined,
  input: unknown,
  options: Options & { context: unknown },
): Promise<Status> {
  if (!weigh) return status;
  const { type = "not-applicable", reason } =
    typeof status === "string" ? { type: status } : (status ?? {});
  const answer = ANSWERS[type];
  const asks = await weigh(
    input,
    options,
    answer && { ...answer, reason: reason ?? answer.reason },
  );
  return asks && type !== "user-approval" ? "user-approval" : status;
}
