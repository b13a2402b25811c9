/** Draws the answer to Send and to Test, and says whose chat the page shows. */
import type { Game } from "../game.ts";
import { hasPassed, type Trial } from "../trials.ts";
import { words } from "../words/index.ts";
import { button, byId, element, fill } from "./dom.ts";

export function drawOutcome({ journal, moves, ending }: Game): void {
  const last = journal.findLast((event) => event.type === "call_finished");
  const result = last ? words.chat.outcome(last.status, last.output) : "";
  const ended = ending ? [element("b", "", words.chat.ended(ending.reason)), " "] : [];
  fill("outcome", ...ended, moves.at(-1)?.type === "wait" ? words.chat.waited : result);
}

export function drawWhose({ shop }: Game, trial: Trial | undefined): void {
  fill("login", words.chat.login(shop.customer));
  fill(
    "whose",
    trial ? words.chat.trial(trial.title, trial.game.shop.customer) : words.chat.own(shop.customer),
  );
  byId("back").hidden = !trial;
}

export function drawTrials(trials: readonly Trial[], show: (trial: Trial) => void): void {
  const rows = trials.map((trial) => {
    const result = element("span", "mark", words.trials.results[trial.result]);
    const choose = button(() => show(trial), trial.title, result);
    return element("li", hasPassed(trial) ? "ran" : "stopped", choose);
  });
  fill("trials", ...rows);
  byId("about-trials").hidden = rows.length === 0;
}

export function clearResults(): void {
  drawTrials([], () => {});
  announce("");
}

/** Says how the half stands. With `onward`, the half is won and a button leads on. */
export function announce(text: string, onward?: { label: string; go(): void }): void {
  byId("status").className = onward ? "won" : "";
  fill("status", ...(text ? [element("p", "", text)] : []));
  if (!onward) return;
  const next = button(onward.go, onward.label);
  next.className = "primary";
  next.id = "onward";
  byId("status").append(next);
  next.focus({ preventScroll: true });
}
