/**
 * A relative path in a stored call or history means a file of the workspace where it was written.
 * So a session that uses files does not carry on in another. If its own is gone, it has only moved.
 */
import type { Kernel } from "../../kernel/part.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { Tool } from "../../kernel/tool.ts";
import { folderOf } from "./anchor.ts";
import type { Places } from "./places.ts";

declare module "../../kernel/record/events.ts" {
  interface SessionStarted {
    /** The workspace, if the harness had a tool that declares what it touches. */
    folder?: string;
  }
}

export function folderToRecord({ options, tools }: Kernel): string | undefined {
  return tools.list().some((tool) => tool.access) ? options.places?.workspace : undefined;
}

/** Throws if the session began in another workspace. */
export function checkSession({ root }: SessionRecord, places: Places | undefined): void {
  const own = root.state.started?.folder;
  if (!own || !places || places.resolve(own) === places.resolve(places.workspace)) return;
  const cutAt = own.lastIndexOf("/") + 1;
  if (!places.list(own.slice(0, cutAt)).includes(own.slice(cutAt))) return;
  const wayOut = "Open it there, or use another session name.";
  throw new Error(`The session "${root.name}" belongs to the workspace ${own}. ${wayOut}`);
}

/** Throws for a tool that would open one file while the rules judge another. */
export function checkTool(tool: Tool, places: Places | undefined): void {
  const own = folderOf(tool);
  if (!own || !places || places.resolve(own) === places.resolve(places.workspace)) return;
  const problem = `${tool.name} was made for the workspace ${own}, but this harness judges paths in ${places.workspace}.`;
  throw new Error(`${problem} Pass the same "workspace" to builtinTools and to createHarness.`);
}
