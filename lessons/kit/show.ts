/** Prints events. The real screen, `src/cli/terminal/render.ts`, is the same idea with more polish. */
import type { Event } from "../../src/kernel/record/events.ts";

export function showOutcome({ code, output }: { code?: string; output: string }): void {
  console.log(format(code, output));
}

export function show(event: Event): void {
  const text = describe(event);
  if (text) console.log(event.agent ? text.replace(/^/gm, "  │ ") : text);
}

function describe(event: Event): string | false {
  switch (event.type) {
    case "call_proposed":
      return event.by !== "user" && `→ ${event.tool} ${event.arguments}`;
    case "call_judged":
      return event.repairs.length > 0 && `~ mended: ${event.repairs.join(", ")}`;
    case "approval_requested":
      return `? ${event.reason}: /approve or /reject`;
    case "call_retried":
    case "turn_restarted":
      return `↻ ${event.reason}`;
    case "call_finished":
      return format(event.code, event.output);
    case "compacted":
      return event.summary ? "(older turns summarised)" : "(old tool output dropped)";
    case "note_added":
      return event.text.replace(/^(?=.)/gm, "  ┆ ");
    case "notice":
      return `! ${event.text}`;
    case "run_finished":
      if (event.reason === "done") return `model: ${event.text}`;
      return event.reason !== "awaiting_approval" && `■ ${event.reason}: ${event.detail}`;
    default:
      return false;
  }
}

function format(code: string | undefined, output: string): string {
  const text =
    output.length > 400 ? `${output.slice(0, 40)}… (${output.length} characters)` : output;
  return code ? `✗ ${code}: ${text}` : `✓ ${text}`;
}
