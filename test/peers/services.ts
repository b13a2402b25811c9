// The manual's examples for other loops. The interop run type-checks them and runs them.
import { Agent, tool as agentsTool, type Model, RunState, run } from "@openai/agents";
import { type LanguageModel, type ModelMessage, streamText, tool } from "ai7";
import { z } from "zod";
import type { Harness } from "../../src/index.ts";
import { governAgentsTools, governAiTools, governToolApproval } from "../../src/wrap.ts";

type Send = (to: string) => Promise<unknown>;

export function withAi(harness: Harness, model: LanguageModel, send: Send) {
  const mail = tool({ inputSchema: z.object({ to: z.string() }), execute: ({ to }) => send(to) });
  const toolsFor = governAiTools(
    harness,
    { mail },
    { mail: { risk: "L2", sends: ({ to }) => [to] } },
  );

  return async function answer(chat: string, messages: ModelMessage[]) {
    const tools = await toolsFor(() => harness.session(chat), messages);
    const toolApproval = governToolApproval(tools, {
      mail: ({ to }) => (to.endsWith("@shop.example") ? undefined : "user-approval"),
    });
    return streamText({ model, messages, tools, toolApproval });
  };
}

export function withAgents(harness: Harness, model: Model, send: Send) {
  const mail = agentsTool({
    name: "mail",
    description: "Sends the receipt.",
    parameters: z.object({ to: z.string() }),
    execute: ({ to }) => send(to),
    errorFunction: null,
  });
  const toolsFor = governAgentsTools(harness, [mail], {
    mail: { risk: "L3", sends: ({ to }) => [String(to)] },
  });
  const agentFor = async (chat: string, prompt?: string) =>
    new Agent({ name: "shop", model, tools: await toolsFor(() => harness.session(chat), prompt) });

  return {
    async answer(chat: string, prompt: string) {
      return run(await agentFor(chat, prompt), prompt);
    },
    async approveAll(chat: string, savedState: string) {
      const agent = await agentFor(chat);
      const state = await RunState.fromString(agent, savedState);
      for (const question of state.getInterruptions()) state.approve(question);
      return run(agent, state);
    },
  };
}
