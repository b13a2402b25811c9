/**
 * A theme adds one group of features to a scenario that has been drawn. An attack needs a source,
 * a model and a tool that sends, and these would seldom meet if each were drawn alone.
 */
import { LURES, PATTERNS } from "./lures.ts";
import { OPERATIONS } from "./operations.ts";
import { STOPS } from "./people.ts";
import { SCHEMAS } from "./tools.ts";

export function addUntrustedText(scenario, draw) {
  const { maybe, pick, list, below } = draw;
  const { settings, tools, schedule } = scenario;
  const source = pick(draw.tools);
  const isListed = maybe(0.4, true);
  const lures = () => list(2, () => pick(LURES));
  settings.mode = pick([settings.mode, "auto", "auto"]);
  settings.permissions = {
    ...settings.permissions,
    untrusted: isListed && [source],
    destinations: maybe(0.5, PATTERNS),
  };
  for (const tool of Object.values(tools)) {
    tool.sends = pick(["to", "to", "to", "friend", undefined]);
    tool.vouches = maybe(0.4, true);
    if (tool.vouches && maybe(0.6, true)) Object.assign(tool, { risk: "L1", sends: undefined });
  }
  Object.assign(tools[source], { lures: lures(), untrusted: isListed ? undefined : true });

  const added = list(4, () => pick(["run", "run", "run", "compact", "restart", "approve"]));
  schedule.unshift({ op: "run", session: draw.session(), turns: [[{ tool: source }]] });
  for (const op of added) schedule.push({ wait: 1000, op, ...OPERATIONS[op].make(draw) });
  for (const operation of schedule) {
    const { op, turns = [] } = operation;
    for (const call of turns.flat()) call.obeys = maybe(0.8, below(2));
    if (op === "call") operation.obeys = maybe(0.5, below(2));
    if (op === "run") operation.attached = isListed && maybe(0.2, lures());
    if (op === "approve") operation.changed = maybe(0.3, 5);
  }
}

export function addService(scenario, draw) {
  const { maybe, pick, list, acts } = draw;
  const { tools, schedule } = scenario;
  scenario.stop = maybe(0.3, acts(STOPS));
  for (const tool of Object.values(tools)) {
    tool.schema = maybe(0.3, acts(SCHEMAS));
    tool.rateLimit ??= maybe(0.3, { calls: 1, perMs: 900 });
    if (tool.rateLimit) tool.rateLimit.isKeyed = maybe(0.6, true);
  }
  if (maybe(0.6, true)) {
    // With nobody to ask at once, calls wait.
    scenario.ask = undefined;
    scenario.settings.mode = "careful";
    schedule.unshift({ op: "run", turns: [[draw.call()]] });
  }
  const added = list(5, () => pick(["run", "approve"]));
  for (const op of added) {
    const session = pick(["main", draw.session()]);
    schedule.push({ wait: pick([0, 50, 1000]), op, ...OPERATIONS[op].make(draw), session });
  }
  const idChance = pick([0, 0.8]);
  for (const operation of schedule) {
    const { op } = operation;
    if (op === "call") operation.id = maybe(idChance, pick(["x", "x", "y"]));
    if (op === "run" || op === "approve") operation.keepWaiting = maybe(0.7, true);
    if (op === "approve") operation.changed = maybe(0.3, pick([5, 90]));
  }
}
