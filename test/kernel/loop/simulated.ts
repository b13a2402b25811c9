/** Turns that are cut off or refused, the cap on turns, and the order of one turn's calls. */
import { describe, distinct } from "../../simulation/facts.ts";
import { ODD_MODELS } from "../../simulation/people.ts";

export const loop = {
  upheaval(scenario, { maybe, chance, acts }) {
    if (chance(0.25)) scenario.model = acts(ODD_MODELS, ["answer", "answer", "cut"]);
    scenario.settings.maxTurns = maybe(0.15, 1);
  },
  oracles: { "The loop keeps its order": loopKeepsOrder },
};

function* loopKeepsOrder(facts, { tools, settings }) {
  const cutOff = facts.of("cutOff").map(({ key }) => key);
  for (const start of facts.of("start").filter(({ key }) => cutOff.includes(key))) {
    yield `${describe(start)} started, though its turn was not complete.`;
  }
  for (const { safe } of facts.of("settled")) {
    const events = distinct(safe).filter(({ agent }) => !agent);
    let turns = 0;
    let left = [];
    for (const { type, blocks, callId, tool } of events) {
      if (type === "run_started") turns = 0;
      if (type === "turn_finished") {
        left = blocks.filter((block) => block.type === "call");
        if (++turns > settings?.maxTurns) yield `A run had ${turns} turns, which is over its cap.`;
      }
      if (type === "call_finished") left = left.filter(({ id }) => id !== callId);
      const place = type === "call_started" ? left.findIndex(({ id }) => id === callId) : 0;
      const names = [tool, ...left.slice(0, place).map(({ name }) => name)];
      if (place > 0 && names.some((name) => tools[name]?.risk !== "L1")) {
        yield `The call ${callId} started before an earlier call of its turn had ended.`;
      }
    }
  }
}
