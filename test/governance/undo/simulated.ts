/** Undo takes back the latest change that is left, once, with the call that the change declared. */
import { describe } from "../../simulation/facts.ts";
import { insert } from "../../simulation/operations.ts";

export const undo = {
  orderly(scenario, draw) {
    const { chance, maybe, pick, tools: names } = draw;
    if (!chance(0.3)) return;
    const { tools } = scenario;
    for (const name of names) tools[name].undo = pick(["u", "u", pick(names), undefined]);
    tools.u = {
      risk: pick(["L2", "L3"]),
      undoFor: "a",
      runs: [{ does: "succeed" }, { does: pick(["succeed", "fail"]) }],
    };
    if (chance(0.3)) insert(scenario, draw, "call", { tool: "u", abortAfter: undefined });
    for (const skip of draw.list(5, () => maybe(0.15, true))) {
      scenario.schedule.push({
        wait: draw.wait(),
        op: "undo",
        skip,
        session: pick(["main", "main", draw.session()]),
      });
    }
  },
  oracles: { "Undo takes back the latest change": latestChange },
};

function* latestChange(facts, { tools, isOrderly }) {
  if (!isOrderly) return;
  for (const start of facts.of("start")) {
    if (tools[start.tool].undoFor && !start.key.startsWith("undo"))
      yield `${describe(start)} is only for undo.`;
  }
  const left = { main: [], other: [] };
  let asked = null;
  for (const fact of facts.all) {
    const { kind, event, began, result } = fact;
    if (fact.op === "undo") asked = fact;
    if (kind === "call_finished") note(fact, left[event.session], facts, tools);
    if (
      kind === "told" &&
      result?.output === "There is nothing to undo." &&
      began.name === began.root
    ) {
      if (left[began.root].length > 0)
        yield `The undo of ${began.t} ms found nothing, and a change was left.`;
    }
    const isSkip = kind === "undo_skipped";
    if (!isSkip && !(kind === "call_proposed" && event.by === "undo")) continue;
    const changes = left[event.session];
    const due = changes.findLast(({ agent }) => !event.agent || agent === event.agent);
    if (due?.callId !== (isSkip ? event.callId : event.parent))
      yield `The undo of ${fact.t} ms took the wrong change.`;
    else if (isSkip !== Boolean(asked.skip || !due.hasUndo))
      yield `The undo of ${fact.t} ms did not heed what was declared.`;
    if (isSkip) changes.splice(changes.indexOf(due), 1);
    const isSame = (each) => each.event.by === "undo" && each.event.parent === due?.callId;
    const ended = facts.ever(fact, "call_finished").map(({ callId }) => callId);
    const isOpen = facts
      .ever(fact, "call_proposed")
      .some((each) => isSame(each) && !ended.includes(each.callId));
    if (isOpen) yield `The undo of ${fact.t} ms took a change whose undo was waiting.`;
  }
}

function note(ending, changes, facts, tools) {
  const { callId, tool, status } = ending.event;
  const { by, parent, agent } = facts.proposalOf(callId) ?? {};
  const has = (kind) => facts.ever(ending, kind).some((fact) => fact.callId === callId);
  if (by === "undo") {
    const place = changes.findIndex((change) => change.callId === parent);
    if (status === "ok" && place >= 0) changes.splice(place, 1);
    return;
  }
  const { risk = "L3" } = tools[tool] ?? {};
  const isHarmless =
    risk === "L1" || status === "refused" || (status === "failed" && risk === "L2");
  if (has("call_started") && !isHarmless)
    changes.push({ callId, agent, hasUndo: status !== "failed" && has("undo_declared") });
}
