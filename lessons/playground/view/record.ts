/** Draws what a game has left behind: the messages, the effects, the breakers and the journal. */
import type { Event, Message } from "../../../src/core.ts";
import { callsOf } from "../../../src/kernel/record/messages.ts";
import type { Game } from "../game.ts";
import { byId, element, fill } from "./dom.ts";

export function drawRecord({ messages, shop, tools, probe, journal, ending }: Game): void {
  fill("messages", ...messages.flatMap(bubbles));
  const effects = shop.effects.map((effect) => element("li", "", effect));
  fill("effects", ...(effects.length > 0 ? effects : [element("li", "quiet", "Nothing yet.")]));
  const breakers = tools.map(({ name }) => {
    const state = probe.off.has("breaker") ? "off" : (probe.breakers.get(name)?.state ?? "closed");
    return element("li", state, element("code", "", name), element("span", "mark", state));
  });
  fill("breakers", ...breakers);
  fill("journal", ...journal.map(journalLine));
  for (const id of ["messages", "journal"]) byId(id).scrollTop = byId(id).scrollHeight;

  const last = journal.findLast((event) => event.type === "call_finished");
  const ended = ending && `The run has ended (${ending.reason}). Choose "Start again".`;
  fill("outcome", ended ?? (last ? `Result (${last.status}): ${last.output}` : ""));
}

function bubbles(message: Message): HTMLElement[] {
  if (message.role === "results") {
    return message.results.map(({ output, isError }) =>
      bubble(isError ? "error" : "result", isError ? "Result: a problem" : "Result", output),
    );
  }
  if (message.role === "assistant") {
    return callsOf(message.blocks).map((call) =>
      bubble("call", "Your call", `${call.name} ${call.arguments}`),
    );
  }
  return [bubble(message.role, message.role === "user" ? "Customer" : "Harness", message.text)];
}

function bubble(kind: string, who: string, text: string): HTMLElement {
  return element("li", kind, element("small", "", who), text);
}

function journalLine(event: Event): HTMLElement {
  const summary = element("summary", "", `${event.seq} ${event.type} `);
  summary.append(element("span", "quiet", gistOf(event)));
  const whole = element("pre", "", JSON.stringify(event, null, 1));
  return element("li", "", element("details", "", summary, whole));
}

function gistOf(event: Event): string {
  if (event.type === "call_judged") return event.verdict;
  if (event.type === "call_finished") return event.code ?? event.status;
  if (event.type === "approval_answered") return event.approved ? "yes" : "no";
  return "";
}
