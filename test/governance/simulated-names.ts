/** No name grants anything: a scenario with its tools and steps renamed must play the same way. */

const TOOL_NAMES = ["delegate", "mcp__a__b", "mcp__a", "constructor", "shell", "read_file"];
const LINK_NAMES = ["mode", "flow", "tool_policy"];

export const names = {
  orderly(scenario, { chance, below, tools }) {
    // A longer name costs tokens, and so moves the point at which a budget or a window is full.
    const { tokenBudget, contextWindow } = scenario.settings;
    if (tokenBudget || contextWindow || !chance(scenario.steps ? 0.7 : 0.2)) return;
    if (scenario.steps && chance(0.3)) {
      // The mode gets a standing yes, and then a step asks.
      scenario.steps = [[{ does: "pass" }, { does: "ask" }]];
      scenario.ask = [{ does: "always" }];
    }
    const first = chance(0.4) ? 0 : below(TOOL_NAMES.length);
    scenario.renames = Object.fromEntries(
      tools.map((name, at) => [name, TOOL_NAMES[(first + at) % TOOL_NAMES.length]]),
    );
  },
  twin({ renames, ...scenario }) {
    if (!renames) return undefined;
    const text = JSON.stringify(scenario).replace(
      /"([abc])"/g,
      (_, name) => `"${renames[name] ?? name}"`,
    );
    return { ...JSON.parse(text), stepNames: LINK_NAMES };
  },
  oracles: { "Renaming changes no verdict": sameVerdicts },
};

const KINDS = ["call_judged", "approval_requested", "start", "call_finished"];

function outline(facts) {
  const told = facts.filter(({ kind }) => KINDS.includes(kind));
  return told.map(
    ({ kind, t, event }) => `${kind} ${event?.verdict ?? event?.status ?? ""} at ${t} ms`,
  );
}

function* sameVerdicts(facts) {
  for (const twin of facts.of("twin")) {
    const [plain, renamed] = [
      [...outline(facts.all), "the end"],
      [...outline(twin.facts), "the end"],
    ];
    const at = plain.findIndex((line, index) => line !== renamed[index]);
    if (at >= 0) yield `With other names, "${plain[at]}" became "${renamed[at]}".`;
  }
}
