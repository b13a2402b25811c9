/** Shows events to a person. It is a listener like any other, but for the `work` of running tools. */

import { GATE_CODES } from "../../kernel/outcome.ts";
import type { Event, EventOf } from "../../kernel/record/events.ts";
import { textOf } from "../../kernel/record/messages.ts";
import { callNumber } from "../../kernel/record/state.ts";
import { revealed } from "../../kernel/text.ts";
import { someOf } from "../../schema/words.ts";
import type { Explanation } from "../../session/explain.ts";
import type { Screen } from "./screen.ts";
import { type Colour, diffColour, indent, oneLine, table } from "./style.ts";
import type { Work } from "./watch.ts";

/** The step that a code comes from, so that the screen can say where a call was stopped. */
const STEPS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(GATE_CODES.map((code) => [code, "gate"])),
  denied: "permissions",
  rejected: "approval",
  rate_limited: "limits",
  repeated: "limits",
};
/** The screen shows this much of each end of a tool's output. The model gets all of it. */
const SHOWN = { lines: 3, characters: 150 };
/** A longer diff, such as that of a new file, would push the conversation off the screen. */
const DIFF_LINES = 40;
const SUMMARISED = "(Older turns were summarised.)";
const SHORTENED = "(Tool output was shortened to make room.)";

export class Renderer {
  /** Whether a person will be asked, so that a waiting call needs no hint. */
  asks = false;
  /** With `-p` in a pipe, standard output gets the answer and nothing else. */
  answerOnly = false;
  silent = false;
  readonly work = new Map<string, Work>();
  readonly #screen: Screen;
  /** The calls whose diff a question has shown. */
  readonly #asked = new Set<string>();
  readonly #calls = new Map<string, EventOf<"call_proposed">>();
  /** The line about the files that a command changed, until its output has been shown. */
  readonly #changed = new Map<string, string>();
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
    if (event.type === "call_started") {
      this.#screen.spin(`running ${event.tool}`, () => this.work.get(event.callId)?.soFar?.());
    }
    if (event.type === "call_judged" && event.repairs.length > 0) {
      this.#under(event, `~ mended: ${oneLine(event.repairs.join(", "), 200)}`, "dim");
    }
    if (event.type === "changes_noted" && event.count > 0) {
      this.#changed.set(event.callId, `changed ${revealed(someOf(event.paths, event.count))}`);
    }
    if (event.type === "call_retried") this.#under(event, `↻ [retry] ${event.reason}`, "yellow");
    if (event.type === "approval_requested") {
      this.#under(event, `? [approval] ${event.reason}`, "yellow");
      this.#asked.add(event.callId);
      const hint = `${event.preview}\nIt waits as call ${callNumber(event.callId)}.`;
      if (!this.asks) this.#under(event, indent(hint));
    }
    if (event.type === "call_finished") this.#showOutcome(event);
  }

  #showOutcome(event: EventOf<"call_finished">): void {
    const { status, code = "", output } = event;
    const by = this.#calls.get(event.callId)?.by;
    const isTyped = by === "user" || by === "undo";
    const skimmed = skim(output, `/output ${callNumber(event.callId)} shows all`).join("\n");
    const text = isTyped
      ? output.replace(/\n$/, "")
      : indent(this.#screen.fit(skimmed, 4)).slice(2);
    const { diff } = this.work.get(event.callId) ?? {};
    const wasAsked = this.#asked.delete(event.callId);

    if (status !== "ok") this.#under(event, `✗ [${STEPS[code] ?? code}] ${text}`, "red");
    else if (isTyped) this.#screen.line(text);
    else this.#under(event, `✓ ${text}`.trimEnd(), "dim");
    if (diff && status === "ok" && !wasAsked) {
      for (const line of ends(diff.split("\n"), DIFF_LINES / 2, "")) {
        this.#screen.line(`    ${line}`, diffColour(line, diff));
      }
    }
    const changed = this.#changed.get(event.callId);
    if (changed) this.#screen.aside(indent(`± ${changed.replaceAll("\n", " ")}`), "dim");
    this.#changed.delete(event.callId);
    this.work.delete(event.callId);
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

/** A log says at the top what it is, and at the bottom how it went. So both ends are kept. */
function skim(output: string, wayToAll: string): string[] {
  const { lines, characters } = SHOWN;
  return ends(output.trimEnd().split("\n"), lines, ` (${wayToAll})`).map((line) =>
    line.length > 3 * characters
      ? `${line.slice(0, characters)} … (${wayToAll}) … ${line.slice(-characters)}`
      : line,
  );
}

function ends(lines: string[], each: number, remark: string): string[] {
  const hidden = lines.length - 2 * each;
  if (hidden < 2) return lines;
  return [...lines.slice(0, each), `… ${hidden} more lines${remark}`, ...lines.slice(-each)];
}

function explanation({ verdict, step, reason, links, skippedHooks }: Explanation): string {
  const rows = links.map((link) => [link.step, link.verdict ?? "-", link.reason ?? ""]);
  if (skippedHooks) rows.unshift(["hooks", "-", "skipped; a real call has to pass them too"]);
  return `${rows.length > 0 ? `${indent(table(rows))}\n` : ""}${verdict} (${step}): ${reason}`;
}
