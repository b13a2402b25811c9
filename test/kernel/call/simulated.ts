/** Input that the gate must refuse, and tools that are switched off, replaced or badly written. */
import { describe } from "../../simulation/facts.ts";
import { BELOW_MINIMUM, GARBLES } from "../../simulation/garbles.ts";
import { insert } from "../../simulation/operations.ts";
import { toolFor } from "../../simulation/tools.ts";

export const gate = {
  upheaval(scenario, draw) {
    if (draw.chance(0.25)) garble(scenario, draw);
    if (draw.chance(0.3)) changeTools(scenario, draw);
    if (draw.chance(0.15)) {
      const tool = scenario.tools[draw.pick(draw.tools)];
      const callback = draw.pick(["access", "key", "timeoutFor"]);
      tool.breaks = { [callback]: draw.pick(["throw", "reject"]) };
      if (callback === "key") tool.rateLimit = { calls: 2, perMs: 200, isKeyed: true };
    }
  },
  operations: {
    switchTool: {
      perform(life, { tool, does = "disable" }) {
        const { tools = {} } = life.world.scenario;
        if (!tools[tool]) return;
        const { index } = life.note(does, { tool });
        const registry = life.harness.tools;
        if (does !== "replace") return registry[does](tool);
        registry.remove(tool);
        registry.register(toolFor(life, tool, tools[tool], Object.keys(tools), index + 1));
      },
    },
  },
  oracles: { "The gate holds": gateHolds },
};

function garble({ tools, schedule }, { maybe, pick }) {
  for (const tool of Object.values(tools)) Object.assign(tool, { strict: true, schema: undefined });
  for (const operation of schedule) {
    if (operation.op === "call") operation.garbled = maybe(0.5, pick(Object.keys(GARBLES)));
    if (operation.op === "approve") operation.changed = maybe(0.4, BELOW_MINIMUM);
  }
}

/** A call must be waiting when its tool changes, so the tool is given a queue. */
function changeTools(scenario, draw) {
  const tool = draw.pick(draw.tools);
  if (draw.chance(0.5)) {
    Object.assign(scenario.tools[tool], { maxConcurrent: 1, runs: [{ does: "succeed", ms: 400 }] });
    scenario.schedule.unshift({ op: "call", tool }, { op: "call", tool });
  }
  for (const does of draw.list(3, () => draw.pick(["disable", "replace", "enable"]))) {
    insert(scenario, draw, "switchTool", { tool, does });
  }
}

function* gateHolds(facts, { tools = {} }) {
  const garbled = facts
    .of("garbled")
    .filter(({ tool }) => tools[tool]?.strict)
    .map(({ key }) => key);
  for (const fact of ["passed", "policy", "asked", "start"].flatMap((kind) => facts.of(kind))) {
    const isBad = garbled.includes(fact.key) || (tools[fact.tool]?.strict && fact.amount < 0);
    if (isBad) yield `"${fact.kind}" of ${describe(fact)} got input that does not fit.`;
  }
  for (const start of facts.of("start")) {
    const { breaks = {}, rateLimit } = tools[start.tool];
    if (breaks.access || breaks.timeoutFor || (breaks.key && rateLimit?.isKeyed)) {
      yield `${describe(start)} started, though a check on it broke.`;
    }
    // The gate is not asked again while the start is being stored.
    const stored = facts
      .before(start, "call_started")
      .findLast(({ callId }) => callId === start.callId);
    if (!stored) continue;
    const last = (kind) =>
      facts.before(stored, kind).findLast(({ tool }) => tool === start.tool)?.index ?? -1;
    if (last("disable") > last("enable")) yield `${describe(start)} started while it was disabled.`;
    if (last("replace") + 1 !== start.version)
      yield `${describe(start)} ran a tool that was replaced.`;
  }
}
