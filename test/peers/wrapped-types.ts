// This file is only type-checked.
import { generateText, type LanguageModel, tool } from "ai";
import * as ai7 from "ai7";
import { z } from "zod";
import { createHarness } from "../../src/index.ts";
import { type Facts, governAiTools, governToolApproval, type Report } from "../../src/wrap.ts";

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
declare function exactly<Expected>(): <Given>(value: Given, proof: Same<Given, Expected>) => void;
declare function send(to: string): Promise<{ id: number }>;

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

  await ai7.generateText({
    model: model7,
    prompt: "",
    tools,
    toolApproval: governToolApproval(tools, {
      mail7: ({ to }) => (to.endsWith(".example") ? "user-approval" : undefined),
    }),
  });
  new ai7.ToolLoopAgent({
    model: model7,
    tools,
    toolApproval: governToolApproval(tools, ({ toolCall }) =>
      toolCall.toolName === "mail7" ? { type: "denied", reason: "closed" } : undefined,
    ),
  });
  const typed: ai7.ToolApprovalConfiguration<typeof tools, Record<string, unknown>> = {};
  ai7.streamText({
    model: model7,
    prompt: "",
    tools,
    toolApproval: governToolApproval(tools, typed),
  });
  const generic = (own: ai7.ToolApprovalConfiguration<typeof tools, { role: string }>) =>
    governToolApproval(tools, own);
  void generic;
  // @ts-expect-error: there is no such status
  governToolApproval(tools, { mail7: "yes" });
}

export const facts: Facts<{ to: string }> = {
  risk: "L2",
  untrusted: true,
  sends: ({ to }) => [to],
};
