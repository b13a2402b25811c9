/** Shows events to a person. It is a listener like any other, and knows only what events say. */

import { GATE_CODES } from "../../kernel/outcome.ts";
import type { Event, EventOf, Explanation } from "../../session/events.ts";
import { revealed } from "../../session/invisible.ts";
import { textOf } from "../../session/messages.ts";
import { callNumber } from "../../session/state.ts";
import type { Screen } from "./screen.ts";
import { type Colour, indent, oneLine, table } from "./style.ts";

/** The step that a code comes from, so that the screen can say where a call was stopped. */
const STEPS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(GATE_CODES.map((code) => [code, "gate"])),
  denied: "permissions",
  rejected: "approval",
  rate_limited: "limits",
  repeated: "limits",
};
/** The screen shows only the start of a tool's output. The model gets all of it. */
const LINES_SHOWN = 4;
const SUMMARISED = "(Older turns were summarised.)";
const SHORTENED = "(Tool output was shortened to make room.)";

export class Renderer {
  /** Whether a person will be asked, so that a waiting call needs no hint. */
  asks = false;
  /** With `-p` in a pipe, standard output gets the answer and nothing else. */
  answerOnly = false;
  silent = false;
  readonly #screen: Screen;
  readonly #calls = new Map<string, EventOf<"call_proposed">>();
  #announced = "";
  #hasStreamed = false;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  readonly show = (event: Event): void => {
    if (this.silent) return;
    if (this.#screen.json) this.#screen.data(event);
    else if ("callId" in event) this.#showCall(event);
    else this.#showRun(event);
  };

  #showRun(event: Event): void {
    const screen = this.#screen;
    switch (event.type) {
      case "run_started":
        // A sub-agent's lines belong under the call that started it.
        this.#announce(this.#starterOf(event));
        screen.spin("thinking");
        break;
      case "note_added":
        screen.spin("thinking");
        if (event.objection) this.#say(event, `↻ ${event.text}`, "yellow");
        break;
      case "text_delta":
        if (!screen.live || event.agent) break;
        screen.text(this.#hasStreamed ? event.text : event.text.trimStart());
        this.#hasStreamed ||= event.text.trim() !== "";
        break;
      case "turn_restarted":
        screen.aside((this.#hasStreamed ? "[Disregard the above.] " : "") + event.reason, "yellow");
        this.#hasStreamed = false;
        screen.spin("waiting");
        break;
      case "turn_finished":
        this.#showTurn(event);
        break;
      case "compacted":
        this.#say(event, event.summary ? SUMMARISED : SHORTENED, "dim");
        break;
      case "notice":
        screen.aside(event.text, "yellow");
        break;
      case "explained":
        screen.line(explanation(event));
        break;
      case "run_finished":
        if (event.agent) this.#announced = this.#starterOf(event)?.callId ?? "";
        else this.#showEnding(event);
    }
  }

  #showTurn(event: EventOf<"turn_finished">): void {
    const text = textOf(event.blocks).trimEnd();
    const isAnswer = !event.agent && !event.blocks.some(({ type }) => type === "call");
    if (text && !this.#hasStreamed && !(this.answerOnly && isAnswer)) this.#say(event, text);
    this.#hasStreamed = false;
    this.#screen.endLine();
  }

  #showEnding({ reason, text, detail }: EventOf<"run_finished">): void {
    this.#hasStreamed = false;
    this.#screen.endLine();
    if (this.answerOnly && ["done", "truncated"].includes(reason)) this.#screen.line(text);
    if (reason === "done" || reason === "awaiting_approval") return;
    this.#screen.aside(`Stopped (${reason}).${detail ? ` ${detail}` : ""}`, "red");
  }

  #showCall(event: Extract<Event, { callId: string }>): void {
    if (event.type === "call_proposed") this.#calls.set(event.callId, event);
    if (event.type === "call_started") this.#screen.spin(`running ${event.tool}`);
    if (event.type === "call_judged" && event.repairs.length > 0) {
      this.#under(event, `~ mended: ${oneLine(event.repairs.join(", "), 200)}`, "dim");
    }
    if (event.type === "call_retried") this.#under(event, `↻ [retry] ${event.reason}`, "yellow");
    if (event.type === "approval_requested") {
      this.#under(event, `? [approval] ${event.reason}`, "yellow");
      const hint = `${event.preview}\nIt waits as call ${callNumber(event.callId)}.`;
      if (!this.asks) this.#under(event, indent(hint));
    }
    if (event.type === "call_finished") this.#showOutcome(event);
  }

  #showOutcome(event: EventOf<"call_finished">): void {
    const { status, code = "", output } = event;
    const by = this.#calls.get(event.callId)?.by;
    const isTyped = by === "user" || by === "undo";
    const lines = output.trimEnd().split("\n");
    const more = lines.length > LINES_SHOWN ? [`… ${lines.length - LINES_SHOWN} more lines`] : [];
    const skimmed = [...lines.slice(0, LINES_SHOWN).map((line) => oneLine(line, 300)), ...more];
    const text = isTyped ? output.replace(/\n$/, "") : skimmed.join("\n  ");

    if (status !== "ok") this.#under(event, `✗ [${STEPS[code] ?? code}] ${text}`, "red");
    else if (isTyped) this.#screen.line(text);
    else this.#under(event, `✓ ${text}`.trimEnd(), "dim");
    this.#calls.delete(event.callId);
    this.#screen.spin(isTyped ? undefined : "thinking");
  }

  /** Calls overlap, so a line about one comes under its heading, repeated if need be. */
  #under(
    event: Extract<Event, { tool: string; callId: string }>,
    text: string,
    colour?: Colour,
  ): void {
    const call = this.#calls.get(event.callId);
    const isTyped = call?.by === "user" || call?.by === "undo";
    if (!isTyped) this.#announce({ arguments: "", ...call, ...event });
    this.#say(event, isTyped ? text : indent(text), colour);
  }

  /** A sub-agent's name ends in the id of the call that started it. */
  #starterOf({ agent }: Event): EventOf<"call_proposed"> | undefined {
    return [...this.#calls.values()].find(({ callId }) => agent?.endsWith(callId));
  }

  #announce(call: (Event & { callId: string; tool: string; arguments: string }) | undefined): void {
    if (!call || call.callId === this.#announced) return;
    this.#announced = call.callId;
    this.#say(call, `→ ${oneLine(revealed(`${call.tool} ${call.arguments}`))}`, "cyan");
  }

  #say({ agent }: Event, text: string, colour?: Colour): void {
    const shown = agent ? indent(text, "  │ ") : text;
    if (this.answerOnly) this.#screen.aside(shown, colour);
    else this.#screen.line(shown, colour);
  }
}

function explanation({ verdict, step, reason, links, skippedHooks }: Explanation): string {
  const rows = links.map((link) => [link.step, link.verdict ?? "-", link.reason ?? ""]);
  if (skippedHooks) rows.unshift(["hooks", "-", "skipped; a real call has to pass them too"]);
  return `${rows.length > 0 ? `${indent(table(rows))}\n` : ""}${verdict} (${step}): ${reason}`;
}
