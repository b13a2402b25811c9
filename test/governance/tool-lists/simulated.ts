/** Lists of tools, in the settings or in a role. They may differ after a restart. */
import { SESSIONS, settingsIn } from "../../simulation/cast.ts";

const listsFrom = ({ maybe, pick, tools }) => ({
  denyTools: maybe(0.2, [pick(tools)]) ?? [],
  allowTools: maybe(0.3, [pick(tools)]) ?? [],
});

function changeLater(scenario, draw) {
  if (draw.chance(0.3)) scenario.later = { ...scenario.later, permissions: listsFrom(draw) };
}

export const toolLists = {
  upheaval: changeLater,
  orderly(scenario, draw) {
    scenario.settings.permissions = listsFrom(draw);
    changeLater(scenario, draw);
  },
  link({ ruleName, under, settings }) {
    const sets = [settings.permissions, settings.roles[SESSIONS[under]?.role]?.permissions];
    const has = (list) => sets.some((set) => set?.[list]?.includes(ruleName));
    return {
      denied_tools: has("denyTools") ? "deny" : undefined,
      allowed_tools: has("allowTools") ? "allow" : undefined,
    };
  },
  oracles: { "A denied tool is not offered": notOffered },
};

function* notOffered(facts, scenario) {
  for (const { offered = [], life } of facts.of("request")) {
    const denied = settingsIn(scenario, life).permissions?.denyTools ?? [];
    for (const name of offered.filter((each) => denied.includes(each)))
      yield `A model was offered ${name}.`;
  }
}
