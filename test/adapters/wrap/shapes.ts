// One governed tool, and what the loop of `ai` would pass to it.
import { governAiTools } from "../../../src/adapters/wrap/ai.ts";
import { createHarness } from "../../../src/core.ts";

export const fresh = { toolCallId: "a", messages: [] };
export const answered = (approved) => [
  {
    role: "assistant",
    content: [
      { type: "tool-call", toolCallId: "a" },
      { type: "tool-approval-request", toolCallId: "a", approvalId: "q" },
    ],
  },
  { role: "tool", content: [{ type: "tool-approval-response", approvalId: "q", approved }] },
];

export async function governed(facts, result = "Paid.", fields = {}, options = {}) {
  const ran = [];
  const harness = createHarness({ secrets: ["correct-horse-battery"], ...options });
  const tool = { inputSchema: {}, execute: (input) => ran.push(input) && result, ...fields };
  const toolsFor = governAiTools(harness, { pay: tool }, { pay: facts });
  const session = harness.session();
  return { ...(await toolsFor(session, "Pay.")), toolsFor, session, ran };
}
