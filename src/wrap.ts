/** `bridle-kernel/wrap`: governs the tools of another library's loop. It imports no such library. */

export { governAgentsTools } from "./adapters/wrap/agents.ts";
export { governAiTools } from "./adapters/wrap/ai.ts";
export type { Facts, Report } from "./adapters/wrap/tools.ts";
