/** A role narrows the tools and the risk of a session and of all its sub-agents. */
import { SESSIONS } from "../../simulation/cast.ts";

const CEILINGS = { reviewer: "L1", developer: "L2" };

function addRoles(scenario, { maybe, pick, tools }) {
  const { settings } = scenario;
  scenario.omitsRole = maybe(0.5, true);
  const list = pick(["denyTools", "allowTools"]);
  const clerk = {
    tools: maybe(0.4, [pick(tools)]),
    maxRisk: maybe(0.3, "L2"),
    permissions: maybe(0.5, { [list]: [pick(tools)] }),
  };
  // A built-in role that is given a prompt keeps its ceiling.
  settings.roles = { clerk, ...maybe(0.3, { reviewer: { prompt: "Review." } }) };
  settings.role = maybe(0.05, "developer");
}

export const roles = {
  upheaval: addRoles,
  orderly: addRoles,
  link({ spec, ruleName, under, settings }) {
    const name = SESSIONS[under]?.role ?? settings.role;
    const { tools, maxRisk = CEILINGS[name] ?? "L3" } = settings.roles[name] ?? {};
    return spec.risk > maxRisk || tools?.includes(ruleName) === false ? { role: "deny" } : {};
  },
};
