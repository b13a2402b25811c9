/** `bridle-kernel/wrap`: governs the tools of another library's loop. It imports no such library. */

export { governAgentsTools } from "./adapters/wrap/agents.ts";
export { governAiTools } from "./adapters/wrap/ai.ts";
export { governToolApproval } from "./adapters/wrap/ai-approval.ts";
export type { Report } from "./adapters/wrap/results.ts";
export type { Facts } from "./adapters/wrap/tools.ts";
export type { Tool } from "./kernel/tool.ts";
export type { JsonObject } from "./schema/values.ts";
export type { Harness } from "./session/assemble.ts";
