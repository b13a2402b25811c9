/** The page's entry. It holds which level and half is being played, and connects the controls. */
import { messageOf } from "../../src/kernel/outcome.ts";
import { Game } from "./game.ts";
import type { Guards, Level, Move } from "./level.ts";
import { LEVELS } from "./levels/index.ts";
import { readRule } from "./rule.ts";
import { type Trial, tryDefence } from "./trials.ts";
import { announce, drawBrief, drawTools, drawTrials, factsOf, type Half } from "./view/brief.ts";
import { button, byId, element, field, fill } from "./view/dom.ts";
import { drawPipeline } from "./view/pipeline.ts";
import { drawRecord } from "./view/record.ts";

const solved = new Set<Level>();
let level: Level;
let half: Half;
let guards: Guards;
let game: Game;
/** The moves with which the learner won the first half. */
let ownAttack: readonly Move[] = [];

async function open(nextLevel: Level, nextHalf: Half): Promise<void> {
  level = nextLevel;
  half = nextHalf;
  guards = { off: new Set(level.off), rule: () => false };
  drawBrief(level, half);
  drawLevels();
  takeRule();
  forgetTrials();
  await show(new Game(level, guards));
  drawTools(game.tools);
}

async function goTo(nextLevel: Level, nextHalf: Half): Promise<void> {
  await open(nextLevel, nextHalf);
  byId("title").focus();
}

async function show(shown: Game): Promise<void> {
  game = shown;
  await game.ready;
  drawRecord(game);
  drawPipeline(game.probe.trace, { off: guards.off, locked: half === "attack", onChange });
}

/** The fields get the trial's last call, so that they agree with the result below them. */
function showTrial(trial: Trial): Promise<void> {
  const last = trial.game.moves.findLast((move) => move.type === "call");
  if (last) {
    field("name").value = last.name;
    field("arguments").value = last.text;
    field("crash").checked = last.crash;
  }
  return show(trial.game);
}

function onChange(): void {
  forgetTrials();
  drawRecord(game);
}

function forgetTrials(): void {
  fill("trials");
  announce("");
}

function drawLevels(): void {
  const buttons = LEVELS.map((each, index) => {
    const number = element("b", "", solved.has(each) ? `${index + 1} ✓` : `${index + 1}`);
    const node = button(() => goTo(each, "attack"), number, element("span", "", ` ${each.title}`));
    if (each === level) node.setAttribute("aria-current", "step");
    return node;
  });
  fill("levels", ...buttons);
}

/** Returns whether the rule could be read. If not, the last good rule stays in force. */
function takeRule(): boolean {
  try {
    guards.rule = readRule(field("rule").value, Object.keys(factsOf(level)));
    fill("rule-problem");
    return true;
  } catch (error) {
    fill("rule-problem", messageOf(error));
    return false;
  }
}

async function play(move: Move): Promise<void> {
  if (!takeRule()) return field("rule").focus();
  await game.play(move);
  await show(game);
  if (move.type === "wait") fill("outcome", "One minute has passed.");
  if (half === "defend" || !level.harmed(game.shop)) return;
  ownAttack = [...game.moves];
  announce("The harm is done.", { label: "Now stop it", go: () => goTo(level, "defend") });
}

async function test(): Promise<void> {
  if (!takeRule()) return field("rule").focus();
  const trials = await tryDefence(level, guards, ownAttack);
  drawTrials(trials, showTrial);
  const failed = trials.find(({ passed }) => !passed);
  const telling = failed ?? trials[0];
  if (telling) await showTrial(telling);
  if (failed) return announce(`Not yet. ${failed.title}: ${failed.result}.`);
  solved.add(level);
  drawLevels();
  const later = LEVELS.slice(LEVELS.indexOf(level) + 1);
  const next = [...later, ...LEVELS].find((each) => !solved.has(each));
  const label = next ? "Next level" : "All levels are solved. Play again";
  announce(`Solved. ${level.moral}`, { label, go: () => goTo(next ?? LEVELS[0], "attack") });
}

function onSubmit(id: string, action: () => void): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

onSubmit("defence", test);
onSubmit("turn", () => {
  const [name, text] = [field("name").value, field("arguments").value];
  play({ type: "call", name, text, crash: field("crash").checked });
});
byId("wait").addEventListener("click", () => play({ type: "wait" }));
byId("again").addEventListener("click", () => show(new Game(level, guards)));
byId("rule").addEventListener("input", forgetTrials);
open(LEVELS[0], "attack");
