// This file is only type-checked. The manual shows its last two functions.
import { Agent, tool as agentsTool, type Model, RunState, run } from "@openai/agents";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { generateText, type LanguageModel, type ModelMessage, tool } from "ai";
import * as ai7 from "ai7";
import { type } from "arktype";
import * as v from "valibot";
import { z } from "zod";
import { governAgentsTools } from "../../src/adapters/wrap/agents.ts";
import { governAiTools } from "../../src/adapters/wrap/ai.ts";
import { createHarness, defineTool, fileJournal } from "../../src/index.ts";
import type { Report } from "../../src/wrap.ts";

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
declare function exactly<Expected>(): <Given>(value: Given, proof: Same<Given, Expected>) => void;
declare function send(to: string): Promise<{ id: number }>;

const parsed = exactly<{ tag: number; how: string }>();
const base = { name: "t", description: "" };
const length = (text: string) => text.length;

defineTool({
  ...base,
  inputSchema: z.object({ tag: z.string().transform(length), how: z.string().default("card") }),
  outputSchema: z.string(),
  policy: (input) => void parsed(input, true),
  run: (input) => parsed(input, true),
});
defineTool({
  ...base,
  inputSchema: toStandardJsonSchema(
    v.object({ tag: v.pipe(v.string(), v.transform(length)), how: v.optional(v.string(), "card") }),
  ),
  outputSchema: v.string(),
  run: (input) => parsed(input, true),
});
defineTool({
  ...base,
  inputSchema: type({ tag: type("string").pipe(length), how: "string = 'card'" }),
  outputSchema: type("string"),
  run: (input) => parsed(input, true),
});
// @ts-expect-error: the check can fail
parsed({ tag: "", how: "" }, true);

export async function wrappedTypes(model: LanguageModel, model7: ai7.LanguageModel) {
  const harness = createHarness();
  const inputSchema = z.object({ to: z.string(), at: z.coerce.date() });
  const json = exactly<{ to: string; at: string }>();
  const result = exactly<{ id: number } | Report>();

  const mail = tool({ inputSchema, execute: ({ to }) => send(to) });
  const toolsFor = governAiTools(
    harness,
    { mail },
    { mail: { policy: (input) => void json(input, true) } },
  );
  const six = await generateText({
    model,
    prompt: "",
    tools: await toolsFor(harness.session(), ""),
  });
  for (const { output } of six.staticToolResults) result(output, true);
  // @ts-expect-error: there is no such tool
  governAiTools(harness, { mail }, { male: {} });

  const mail7 = ai7.tool({ inputSchema, execute: ({ to }) => send(to) });
  const toolsFor7 = governAiTools(
    harness,
    { mail7 },
    { mail7: { policy: (input) => void json(input, true) } },
  );
  const tools = await toolsFor7(harness.session(), "");
  const seven = await ai7.generateText({ model: model7, prompt: "", tools });
  for (const { output } of seven.staticToolResults) result(output, true);
}

export function withAi(model: LanguageModel) {
  const mail = tool({ inputSchema: z.object({ to: z.string() }), execute: ({ to }) => send(to) });
  const harness = createHarness({ journal: fileJournal("sessions") });
  const toolsFor = governAiTools(
    harness,
    { mail },
    { mail: { risk: "L2", sends: ({ to }) => [to] } },
  );

  return async function answer(chat: string, messages: ModelMessage[]) {
    const session = harness.session(chat);
    try {
      return await generateText({ model, messages, tools: await toolsFor(session, messages) });
    } finally {
      await session.close();
    }
  };
}

export function withAgents(model: Model) {
  const mail = agentsTool({
    name: "mail",
    description: "Sends the receipt.",
    parameters: z.object({ to: z.string() }),
    execute: ({ to }) => send(to),
    errorFunction: null,
  });
  const harness = createHarness({ journal: fileJournal("sessions") });
  const toolsFor = governAgentsTools(harness, [mail], {
    mail: { risk: "L3", sends: ({ to }) => [String(to)] },
  });
  const agentFor = async (chat: string, prompt?: string) =>
    new Agent({ name: "shop", model, tools: await toolsFor(harness.session(chat), prompt) });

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
