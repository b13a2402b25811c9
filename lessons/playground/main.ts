/** The page's entry. It holds which level and half is being played, and connects the controls. */
import { messageOf } from "../../src/kernel/outcome.ts";
import { languageInAddress, putLanguageInAddress } from "./address.ts";
import { Game } from "./game.ts";
import type { Guards, Level, Move } from "./level.ts";
import { type Levels, makeLevels } from "./levels/index.ts";
import { type LevelProgress, Progress } from "./progress.ts";
import { NO_RULE, readRule } from "./rules/rule.ts";
import { isSwitch } from "./steps.ts";
import { hasPassed, type Trial, tryDefence } from "./trials.ts";
import { drawBrief, drawLevels, drawTools, type Half } from "./view/brief.ts";
import { byId, field, fill, reveal } from "./view/dom.ts";
import { drawLabels } from "./view/labels.ts";
import { drawPipeline } from "./view/pipeline.ts";
import { drawRecord } from "./view/record.ts";
import { announce, clearResults, drawOutcome, drawTrials, drawWhose } from "./view/results.ts";
import { chooseLanguage, type Language, otherLanguage, setLanguage, words } from "./words/index.ts";

const progress = new Progress(() => localStorage);
let levels: Levels;
let level: Level;
let half: Half;
let guards: Guards;
/** The learner's calls go here, even while the page shows the chat of a test. */
let ownGame: Game;
let shownGame: Game;
/** Counts changes to the level, chat and defence. A result from before a change is dropped. */
let changes = 0;

function openIn(language: Language): Promise<void> {
  setLanguage(language);
  levels = makeLevels();
  drawLabels();
  return open(levels.find(({ id }) => id === progress.place) ?? levels[0]);
}

/** Draws the page anew. A reload would lose the progress if storage is refused. */
function switchLanguage(): Promise<void> {
  const language = otherLanguage();
  progress.keepLanguage(language);
  putLanguageInAddress(language);
  return openIn(language);
}

async function open(next: Level): Promise<void> {
  level = next;
  const saved = progress.of(level);
  half = saved.attack.length > 0 ? "defend" : "attack";
  guards = { off: new Set(saved.off.filter(isSwitch)), rule: NO_RULE };
  progress.enter(level);
  drawBrief(level, half, saved.rule);
  drawProgress();
  takeRule();
  await startChat();
}

async function goTo(next: Level): Promise<void> {
  await open(next);
  byId("title").focus();
  // The focus alone does not scroll to a heading that is partly in view.
  reveal("title");
}

function startAgain(chosen: Levels): Promise<void> {
  for (const each of chosen) progress.forget(each);
  return goTo(chosen[0]);
}

async function startChat(): Promise<void> {
  forgetResults();
  fill("outcome");
  ownGame = new Game(level, guards);
  drawTools(ownGame.tools);
  await show();
}

/** Shows a test's chat, or else the learner's own. */
async function show(trial?: Trial): Promise<void> {
  shownGame = trial?.game ?? ownGame;
  await shownGame.ready;
  drawWhose(ownGame, trial);
  drawRecord(shownGame);
  const switches = { off: guards.off, locked: half === "attack", onChange: onSwitch };
  drawPipeline(shownGame.probe.trace, switches);
}

function save(change: Partial<LevelProgress>): void {
  progress.update(level, change);
  drawProgress();
}

function drawProgress(): void {
  drawLevels(levels, level, (each) => progress.of(each).solved, goTo);
  byId("unsaved").hidden = progress.isStored;
}

function forgetResults(): void {
  changes++;
  clearResults();
}

function onSwitch(): void {
  save({ off: [...guards.off] });
  forgetResults();
  drawRecord(shownGame);
}

function onRuleInput(): void {
  save({ rule: field("rule").value });
  fill("rule-problem");
  forgetResults();
}

/** Returns whether the rule could be read. */
function takeRule(): boolean {
  try {
    guards.rule = level.rule ? readRule(field("rule").value, level.rule.question.names) : NO_RULE;
    fill("rule-problem");
    return true;
  } catch (error) {
    fill("rule-problem", messageOf(error));
    return false;
  }
}

function returnToRule(): void {
  field("rule").focus();
  reveal("rule-problem");
}

async function play(move: Move): Promise<void> {
  if (!takeRule()) return returnToRule();
  const game = ownGame;
  await game.play(move);
  if (game !== ownGame) return;
  await show();
  drawOutcome(game);
  if (half === "attack") judgeAttack(game);
  reveal("attack-result");
}

function judgeAttack({ shop, moves }: Game): void {
  if (!level.harmed(shop)) {
    announce(level.advice?.(shop) ?? "");
    return;
  }
  save({ attack: [...moves] });
  announce(words.status.harmDone, { label: words.status.toDefence, go: () => goTo(level) });
}

async function test(): Promise<void> {
  if (!takeRule()) return returnToRule();
  const before = changes;
  const tested = { off: new Set(guards.off), rule: guards.rule };
  const trials = await tryDefence(level, tested, progress.of(level).attack);
  if (changes !== before) return;
  drawTrials(trials, (trial) => show(trial).then(() => reveal("chat")));
  const failed = trials.find((trial) => !hasPassed(trial));
  await show(failed ?? trials[0]);
  if (failed) announce(words.status.notYet(failed.title, words.trials.results[failed.result]));
  else solve();
  reveal("defend-result");
}

function solve(): void {
  save({ solved: true });
  const later = levels.slice(levels.indexOf(level) + 1);
  const next = [...later, ...levels].find((each) => !progress.of(each).solved);
  const onward = next
    ? { label: words.status.nextLevel, go: () => goTo(next) }
    : { label: words.status.playAgain, go: () => startAgain(levels) };
  announce(words.status.solved(level.moral), onward);
}

function on(id: string, type: string, action: () => void): void {
  byId(id).addEventListener(type, (event) => {
    event.preventDefault();
    action();
  });
}

on("defence", "submit", test);
on("turn", "submit", () => {
  const [name, text] = [field("name").value, field("arguments").value];
  play({ type: "call", name, text, crash: field("crash").checked });
});
on("wait", "click", () => play({ type: "wait" }));
on("again", "click", startChat);
on("restart", "click", () => startAgain([level]));
on("back", "click", () => show().then(() => field("name").focus()));
on("rule", "input", onRuleInput);
on("language", "click", switchLanguage);
openIn(chooseLanguage([languageInAddress(), progress.language, ...navigator.languages]));
