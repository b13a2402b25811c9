/** A journal's records as a person reads them. */

import type { Event } from "../../kernel/record/events.ts";
import { textOf } from "../../kernel/record/messages.ts";
import { callNumber } from "../../kernel/record/state.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Flags } from "../settings/flags.ts";
import { oneLine } from "../terminal/style.ts";

export function timeline(events: readonly Event[]): string {
  const lines = events.flatMap((event) => {
    const text = describe(event);
    const number = "callId" in event ? `#${callNumber(event.callId)}` : "";
    const agent = event.agent ? "│ " : "";
    if (!text) return [];
    return `${localTime(event.at)} ${number.padStart(4)} ${agent}${oneLine(text, 160)}`;
  });
  return lines.join("\n");
}

type Facts = Readonly<Record<string, unknown>>;

const CHOICES = {
  status: ["ok", "failed", "error", "refused", "waiting"],
  risk: ["L1", "L2", "L3"],
};

/** With a filter, all the events of each call that fits it, and no others. */
export function filtered<E extends Event>(
  events: readonly E[],
  { tool, status, risk }: Flags,
): readonly E[] {
  if (!tool && !status && !risk) return events;
  checkChoice("status", status);
  checkChoice("risk", risk);
  const calls = new Map<string, Facts>();
  for (const event of events as readonly Event[]) {
    if (!("callId" in event)) continue;
    const waits = event.type === "approval_requested" && { status: "waiting" };
    calls.set(event.callId, { ...calls.get(event.callId), ...event, ...waits });
  }
  const fits = (call: Facts = {}): boolean =>
    Object.entries({ tool, status, risk }).every(([key, value]) => !value || call[key] === value);
  return events.filter((event) => "callId" in event && fits(calls.get(event.callId)));
}

function checkChoice(flag: keyof typeof CHOICES, value?: string): void {
  const choices = CHOICES[flag];
  if (!value || choices.includes(value)) return;
  throw new Error(`--${flag} is one of ${choices.join(", ")}.${didYouMean(value, choices)}`);
}

export function localTime(ms: number): string {
  // Swedish dates are written as ISO 8601 writes them.
  return new Date(ms).toLocaleString("sv");
}

function describe(event: Event): string | undefined {
  switch (event.type) {
    case "session_started":
      return `session started${event.principal ? ` for ${JSON.stringify(event.principal)}` : ""}`;
    case "flow_noted":
      if (event.untrusted) return `flow: ${event.untrusted} gave untrusted text`;
      return `flow: vouched for ${event.vouched?.join(", ")}`;
    case "mode_set":
      return `mode set to ${event.mode}`;
    case "run_started":
      return `prompt: ${event.prompt}`;
    case "note_added":
      return `note: ${event.text}`;
    case "turn_finished":
      return textOf(event.blocks) && `${event.model}: ${textOf(event.blocks)}`;
    case "call_proposed":
      return `${event.by} proposes ${event.tool} ${event.arguments}`;
    case "call_judged": {
      const mended = event.repairs.length > 0 ? `; mended: ${event.repairs.join(", ")}` : "";
      return `${event.verdict} (${event.risk}, ${event.step}): ${event.reason}${mended}`;
    }
    case "approval_requested":
      return "waits for approval";
    case "approval_answered": {
      const scope = event.grant ? " for the session" : "";
      const change = event.input ? `, changed to ${JSON.stringify(event.input)}` : "";
      return `${event.approved ? "approved" : "rejected"} by ${event.by}${scope}${change}`;
    }
    case "call_retried":
      return `retried: ${event.reason}`;
    case "call_finished": {
      const code = event.code ? ` (${event.code})` : "";
      return `${event.status}${code} in ${event.durationMs} ms: ${event.output}`;
    }
    case "compacted":
      return "history compacted";
    case "undo_skipped":
      return "passed over by undo";
    case "run_finished":
      return `run finished: ${event.reason}. ${event.detail ?? ""}`;
    default:
      return undefined;
  }
}
