/** `bridle-kernel/wrap`: governs the tools of another library's loop. It imports no such library. */

export { governAgentsTools } from "./wrap/agents.ts";
export { governAiTools } from "./wrap/ai.ts";
export type { Facts, Report } from "./wrap/tools.ts";
