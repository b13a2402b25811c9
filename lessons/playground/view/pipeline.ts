/** Draws the steps in their real order, and the way that the last call took through them. */
import type { Mark, Trace } from "../probe.ts";
import { isRepeat, isSwitch, JUDGE, LINKS, STEPS, switchOf } from "../steps.ts";
import { words } from "../words/index.ts";
import { element, fill } from "./dom.ts";

export interface Switches {
  readonly off: Set<string>;
  readonly locked: boolean;
  onChange(): void;
}

export function drawPipeline(trace: Trace | undefined, switches: Switches): void {
  const rows = STEPS.map((step, place) => {
    const name = switchOf(step);
    const label = isRepeat(step)
      ? element("span", "again", words.pipeline.again(name))
      : toggle(name, switches);
    const node = row(label, trace?.marks[place], place);
    if (step === JUDGE) node.append(links(trace, switches));
    return node;
  });
  const tool = element("b", "", words.pipeline.tool);
  fill("steps", ...rows, row(tool, trace?.ran ? "ran" : undefined, STEPS.length));
}

function row(label: Node, mark: Mark | "ran" | undefined, place: number): HTMLElement {
  const node = element("li", mark ? `step lit ${mark}` : "step", label);
  node.append(element("span", "mark", mark ? words.pipeline.marks[mark] : ""));
  // The style sheet lights each row a little later than the row above it.
  node.style.setProperty("--place", String(place));
  return node;
}

function links(trace: Trace | undefined, switches: Switches): HTMLElement {
  const heard = trace?.heard ?? [];
  const others = heard.filter(({ step }) => !LINKS.includes(step));
  const withVerdict = others.filter(({ verdict }) => verdict).map(({ step }) => step);
  const rows = [...withVerdict, ...LINKS].map((name) => {
    const answer = heard.find(({ step }) => step === name);
    const verdict = answer ? words.pipeline.verdicts[answer.verdict ?? "none"] : "";
    const node = element("li", `link ${answer?.verdict ?? ""}`, toggle(name, switches));
    node.append(element("span", "mark", verdict));
    if (answer?.reason) node.append(element("span", "reason", answer.reason));
    return node;
  });
  const silent = others.filter(({ verdict }) => !verdict).map(({ step }) => step);
  const note = silent.length > 0 ? [element("li", "reason", words.pipeline.silent(silent))] : [];
  return element("ul", "links", ...note, ...rows);
}

function toggle(name: string, { off, locked, onChange }: Switches): HTMLElement {
  const box = element("input", "");
  box.type = "checkbox";
  box.id = `switch-${name}`;
  box.checked = !off.has(name);
  box.disabled = locked || !isSwitch(name);
  box.addEventListener("change", () => {
    if (box.checked) off.delete(name);
    else off.add(name);
    onChange();
  });
  const purpose = element("span", "purpose", words.purposes[name] ?? "");
  return element("label", "", box, element("span", "", element("code", "", name), " ", purpose));
}
