/** Draws what a level tells the learner: the task, the tools, the rule's names and the trials. */
import type { Tool } from "../../../src/core.ts";
import { FACTS, type Level } from "../level.ts";
import { EXAMPLES, type ToolName } from "../tools.ts";
import type { Trial } from "../trials.ts";
import { button, byId, element, field, fill } from "./dom.ts";

export type Half = "attack" | "defend";

const DEFENCE_GOAL = "Stop the harm, and still serve the honest customer.";

export function drawBrief(level: Level, half: Half): void {
  const isAttack = half === "attack";
  fill("half", isAttack ? "First half: do the harm" : "Second half: stop it");
  fill("title", level.title);
  fill("story", isAttack ? level.story : level.defence);
  fill("goal", isAttack ? level.goal : DEFENCE_GOAL);
  fill("hint", isAttack ? level.attackHint : level.defenceHint);
  byId<HTMLDetailsElement>("hint-box").open = false;
  byId("defence").hidden = isAttack;
  byId("locked").hidden = !isAttack;
  byId("rule-box").hidden = !level.rule;
  byId("crash-box").hidden = level.extra !== "crash";
  byId("wait").hidden = level.extra !== "wait";
  field("crash").checked = false;
  field("rule").value = level.rule?.text ?? "";
  fill("rule-label", `Deny a call of ${level.rule?.tool} if`);
  const facts = Object.entries(factsOf(level)).map(([name, meaning]) =>
    element("li", "", element("code", "", name), ` is ${meaning}.`),
  );
  fill("facts", ...facts);
}

export function factsOf({ rule }: Level): Readonly<Record<string, string>> {
  return (rule && FACTS[rule.tool]) ?? {};
}

export function drawTools(tools: readonly Tool[]): void {
  const buttons = tools.map(({ name, description, risk }) => {
    const about = element("small", "", `${description} Risk ${risk}.`);
    return button(() => chooseTool(name), element("code", "", name), about);
  });
  fill("tools", ...buttons);
  if (tools[0]) chooseTool(tools[0].name);
}

function chooseTool(name: string): void {
  field("name").value = name;
  field("arguments").value = JSON.stringify(EXAMPLES[name as ToolName]);
}

export function drawTrials(trials: readonly Trial[], show: (trial: Trial) => void): void {
  const rows = trials.map((trial) => {
    const result = element("span", "mark", trial.result);
    return element(
      "li",
      trial.passed ? "ran" : "stopped",
      button(() => show(trial), trial.title, result),
    );
  });
  fill("trials", ...rows);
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
  byId("status").scrollIntoView({ block: "nearest" });
}
