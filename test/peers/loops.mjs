// The real loops of `ai` and OpenAI Agents behind one shape, each on a scripted model.
// A script lists turns, and a turn lists calls as [id, name, input]. After it, the model says "Done."
import * as agents from "@openai/agents";
import * as ai6 from "ai";
import * as ai7 from "ai7";
import { governToolApproval } from "../../src/wrap.ts";

// The SDK sends its traces to OpenAI unless it is told not to.
agents.setTracingDisabled(true);
agents.setTraceProcessors([]);

export { z } from "zod";
export { agents, ai6, ai7 };

export function aiModel(script, prompts) {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const next = ({ prompt }) => {
    prompts?.push(prompt);
    const calls = script.shift()?.map(([toolCallId, toolName, input]) => {
      return { type: "tool-call", toolCallId, toolName, input: JSON.stringify(input) };
    });
    return { calls, finishReason: { unified: calls ? "tool-calls" : "stop" } };
  };
  return {
    specificationVersion: "v3",
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    async doGenerate(request) {
      const { calls = [{ type: "text", text: "Done." }], finishReason } = next(request);
      return { content: calls, finishReason, usage, warnings: [] };
    },
    async doStream(request) {
      const { calls = [], finishReason } = next(request);
      return { stream: ReadableStream.from([...calls, { type: "finish", finishReason, usage }]) };
    },
  };
}

export function agentsModel(script, prompts) {
  const content = [{ type: "output_text", text: "Done." }];
  return {
    async getResponse({ input }) {
      prompts?.push(input);
      const calls = script.shift()?.map(([callId, name, given, namespace]) => {
        const text = typeof given === "string" ? given : JSON.stringify(given);
        return { type: "function_call", callId, name, namespace, arguments: text };
      });
      const done = { type: "message", role: "assistant", status: "completed", content };
      return { usage: new agents.Usage(), output: calls ?? [done] };
    },
  };
}

/** `run` takes a prompt, or what an earlier run `saved` and a person's answer to all its questions. */
export function aiLoop(ai, method, approvalFor) {
  return {
    govern: "governAiTools",
    tools: (all) =>
      Object.fromEntries(
        all.map(({ name, schema, execute, needsApproval }) => [
          name,
          ai.tool({
            inputSchema: schema,
            needsApproval,
            execute: (input, { toolCallId, abortSignal, context, experimental_context }) =>
              execute(input, toolCallId, abortSignal, experimental_context ?? context),
          }),
        ]),
      ),
    async run(toolsFor, session, script, { prompt, saved, approved, reason, context }) {
      const messages = saved ? JSON.parse(saved) : [{ role: "user", content: prompt }];
      const questionsIn = ({ content }) =>
        [content]
          .flat()
          .filter((part) => part.type === "tool-approval-request" && !part.isAutomatic);
      if (saved) {
        const type = "tool-approval-response";
        const questions = messages.slice(-2).flatMap(questionsIn);
        const content = questions.map(({ approvalId }) => ({ type, approvalId, approved, reason }));
        messages.push({ role: "tool", content });
      }
      const prompts = [];
      const tools = await toolsFor(session, messages);
      const result = await ai[method]({
        model: aiModel(script, prompts),
        tools,
        messages,
        toolApproval: approvalFor?.(tools),
        stopWhen: ai.stepCountIs(10),
        experimental_context: context,
        toolsContext: Object.fromEntries(Object.keys(tools).map((name) => [name, context])),
      });
      const added = (await result.responseMessages) ?? (await result.response).messages;
      return {
        asked: added.flatMap(questionsIn).length,
        seen: JSON.stringify(prompts.at(-1)),
        saved: JSON.stringify([...messages, ...added]),
      };
    },
  };
}

const agentsLoop = {
  govern: "governAgentsTools",
  tools: (all) =>
    all.map(({ name, schema, execute, needsApproval }) =>
      agents.tool({
        name,
        description: "",
        parameters: schema,
        needsApproval,
        errorFunction: null,
        execute: (input, { context }, { toolCall, signal }) =>
          execute(input, toolCall.callId, signal, context),
      }),
    ),
  async run(toolsFor, session, script, { prompt, saved, approved, reason, context, always }) {
    const prompts = [];
    const tools = await toolsFor(session, prompt);
    const agent = new agents.Agent({ name: "shop", model: agentsModel(script, prompts), tools });
    const state = saved && (await agents.RunState.fromString(agent, saved));
    for (const item of state?.getInterruptions() ?? []) {
      if (approved) state.approve(item, { alwaysApprove: always });
      else state.reject(item, { message: reason });
    }
    const result = await agents.run(agent, state ?? prompt, { context });
    return {
      asked: result.interruptions.length,
      seen: JSON.stringify(prompts.at(-1)),
      saved: result.state.toString(),
    };
  },
};

export const LOOPS = {
  "ai 6, generateText": aiLoop(ai6, "generateText"),
  "ai 6, streamText": aiLoop(ai6, "streamText"),
  "ai 7, generateText": aiLoop(ai7, "generateText"),
  "ai 7, streamText with toolApproval": aiLoop(ai7, "streamText", (tools) =>
    governToolApproval(tools, () => undefined),
  ),
  "OpenAI Agents": agentsLoop,
};
