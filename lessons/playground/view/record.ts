/** Draws what a game has left behind: the messages, the effects, the breakers and the journal. */
import type { Event, Message } from "../../../src/core.ts";
import { callsOf } from "../../../src/kernel/record/messages.ts";
import type { Game } from "../game.ts";
import { words } from "../words/index.ts";
import { byId, element, fill } from "./dom.ts";

export function drawRecord({ messages, shop, tools, probe, journal }: Game): void {
  fill("messages", ...messages.flatMap(bubbles));
  const effects = shop.effects.map((effect) => element("li", "", effect));
  fill(
    "effects",
    ...(effects.length > 0 ? effects : [element("li", "quiet", words.chat.noEffects)]),
  );
  const breakers = tools.map(({ name }) => {
    const state = probe.off.has("breaker") ? "off" : (probe.breakers.get(name)?.state ?? "closed");
    return element(
      "li",
      state,
      element("code", "", name),
      element("span", "mark", words.pipeline.breakers[state]),
    );
  });
  fill("breakers", ...breakers);
  fill("journal", ...journal.map(journalLine));
  for (const id of ["messages", "journal"]) byId(id).scrollTop = byId(id).scrollHeight;
}

function bubbles(message: Message): HTMLElement[] {
  if (message.role === "results") {
    return message.results.map(({ output, isError }) =>
      bubble(
        isError ? "error" : "result",
        isError ? words.chat.problem : words.chat.result,
        output,
      ),
    );
  }
  if (message.role === "assistant") {
    return callsOf(message.blocks).map((call) =>
      bubble("call", words.chat.call, `${call.name} ${call.arguments}`),
    );
  }
  return [
    bubble(
      message.role,
      message.role === "user" ? words.chat.customer : words.chat.harness,
      message.text,
    ),
  ];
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
  if (event.type === "approval_answered") return event.approved ? words.chat.yes : words.chat.no;
  return "";
}
