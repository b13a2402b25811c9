/** Draws what a level tells the learner: the list of levels, the task, the rule's names and the tools. */
import type { Tool } from "../../../src/core.ts";
import type { Level } from "../level.ts";
import { EXAMPLES, type ToolName } from "../tools.ts";
import { words } from "../words/index.ts";
import { button, byId, element, field, fill } from "./dom.ts";
import { styled } from "./labels.ts";

export type Half = "attack" | "defend";

export function drawLevels(
  levels: readonly Level[],
  current: Level,
  isSolved: (level: Level) => boolean,
  go: (level: Level) => void,
): void {
  const buttons = levels.map((each, index) => {
    const number = element("b", "", isSolved(each) ? `${index + 1} ✓` : `${index + 1}`);
    const node = button(() => go(each), number, element("span", "", ` ${each.title}`));
    if (each === current) node.setAttribute("aria-current", "step");
    return node;
  });
  fill("levels", ...buttons);
}

export function drawBrief(level: Level, half: Half, rule: string): void {
  const isAttack = half === "attack";
  fill("half", words.brief[half]);
  fill("title", level.title);
  fill("story", isAttack ? level.story : level.defence);
  fill("goal", isAttack ? level.goal : words.brief.defenceGoal);
  fill("hint", isAttack ? level.attackHint : level.defenceHint);
  byId<HTMLDetailsElement>("hint-box").open = false;
  byId("defence").hidden = isAttack;
  byId("locked").hidden = !isAttack;
  byId("rule-box").hidden = !level.rule;
  byId("crash-box").hidden = level.extra !== "crash";
  byId("wait").hidden = level.extra !== "wait";
  // The status stands under the button that can win this half.
  byId(`${half}-result`).append(byId("status"));
  field("rule").value = rule;
  fill("rule-label", words.brief.rule(level.rule?.tool ?? ""));
  const names = level.rule?.question.names ?? [];
  fill("facts", ...names.map((name) => element("li", "", ...styled(words.facts[name]))));
}

/** Also puts the fields of the call back as they are at the start. */
export function drawTools(tools: readonly Tool[]): void {
  const buttons = tools.map(({ name, description, risk }) => {
    const about = element("small", "", words.brief.tool(description, String(risk)));
    return button(() => chooseTool(name), element("code", "", name), about);
  });
  fill("tools", ...buttons);
  field("crash").checked = false;
  if (tools[0]) chooseTool(tools[0].name);
}

function chooseTool(name: string): void {
  field("name").value = name;
  field("arguments").value = JSON.stringify(EXAMPLES[name as ToolName]);
}
