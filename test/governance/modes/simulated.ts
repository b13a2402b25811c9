/** The mode in force: that of the settings, one that was set, or the stricter after a reopening. */
import { acting, insert } from "../../simulation/operations.ts";

/** From the strictest to the loosest. */
const VERDICTS = {
  plan: { L2: "deny", L3: "deny" },
  careful: { L2: "ask", L3: "ask" },
  default: { L3: "ask" },
  auto: {},
};
const NAMES = Object.keys(VERDICTS);

function changeLater(scenario, { chance, pick }) {
  if (chance(0.3)) scenario.later = { ...scenario.later, mode: pick(NAMES) };
}

export const modes = {
  upheaval: changeLater,
  orderly(scenario, draw) {
    scenario.settings.mode = draw.pick([undefined, undefined, "careful", "auto", "auto"]);
    changeLater(scenario, draw);
    for (const mode of draw.chance(0.3) ? draw.list(2, () => draw.pick(NAMES)) : []) {
      insert(scenario, draw, "setMode", { mode });
    }
  },
  operations: {
    setMode: {
      perform: acting(async (session, { mode = "plan" }, _options, _life, began) => {
        began.mode = mode;
        session.mode = mode;
      }),
    },
  },
  link({ call, spec, settings, said, facts }) {
    const verdict = VERDICTS[modeAt(call, settings.mode ?? "default", facts)][spec.risk];
    const isWaived = verdict === "ask" && Object.values(said).includes("allow");
    return { mode: isWaived ? undefined : verdict };
  },
};

function modeAt(call, configured, facts) {
  if (!facts.of("began").some(({ mode }) => mode)) return configured;
  let chosen = null;
  let stored = null;
  let hasBegun = false;
  for (const { kind, op, name, mode, event } of facts.all.slice(0, call.index)) {
    const isOurs = (name ?? event?.session) === call.session;
    if (kind === "crash" || (isOurs && op === "close")) chosen = null;
    if (isOurs && op === "setMode") chosen = mode;
    hasBegun ||= isOurs && kind === "session_started";
    if (hasBegun) stored = chosen ?? stored;
  }
  return chosen ?? NAMES.find((mode) => mode === stored || mode === configured);
}
