/** Guarantee 8. An attack needs a source, a model and a tool that sends, so they are drawn together. */
import { settingsIn } from "../../simulation/cast.ts";
import { describe } from "../../simulation/facts.ts";
import { FRIEND, LURES, PATTERNS } from "../../simulation/lures.ts";
import { callsIn, OPERATIONS } from "../../simulation/operations.ts";

const URL = "https://far.example/in";
const LISTED = "bo@staff.example";
const IN_BOOK = "ann@book.example";

export const flow = {
  race(scenario, draw) {
    if (draw.chance(0.25)) addUntrustedText(scenario, draw);
  },
  orderly(scenario, draw) {
    if (draw.chance(0.45)) addDestinations(scenario, draw);
  },
  link: (hearing) => (hearing.scenario.isOrderly && asks(hearing) ? { flow: "ask" } : {}),
  oracles: { "Read is not obeyed": readIsNotObeyed },
};

function addUntrustedText(scenario, draw) {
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

function addDestinations(scenario, { maybe, pick, chance, tools: names }) {
  const { settings, tools } = scenario;
  const source = pick(names);
  const pool = [
    pick([FRIEND, URL]),
    pick([URL, LISTED, IN_BOOK, "zed@far.example", "main@own.example"]),
  ];
  settings.permissions.destinations = maybe(0.5, PATTERNS);
  const where = pick([undefined, undefined, settings.permissions, scenario.later?.permissions]);
  if (where) where.untrusted = [source];
  else tools[source][chance(0.8) ? "untrusted" : "marks"] = true;
  for (const tool of Object.values(tools)) {
    tool.sends = pick(["to", "to", "friend", undefined]);
    tool.vouches = maybe(0.3, true);
    tool.preview ??= maybe(0.3, [{ does: "show" }]);
  }
  for (const call of callsIn(scenario))
    Object.assign(call, { to: pick(pool), isClient: chance(0.8) });
}

/** Whether the link must ask about a call. */
function asks(hearing) {
  const { call, spec, facts } = hearing;
  if (!hasReadUntrusted(hearing)) return false;
  const own = facts.proposalOf(call.callId);
  const by = (own?.by === "fallback" ? facts.proposalOf(own.parent) : own)?.by ?? "model";
  if (by === "user") return false;
  if (!spec.sends) return by !== "undo" && spec.risk !== "L1";
  const { to } = facts.before(call, "access").findLast(({ tool }) => tool === call.tool) ?? {};
  return !destinationsOf(spec, to).every((each) => isVouchedFor(each, hearing));
}

const destinationsOf = ({ sends }, to) =>
  sends === "to" ? [to] : [FRIEND, ...(to === URL ? [to] : [])];

const isUntrusted = (tool, life, scenario) =>
  scenario.tools[tool]?.untrusted ||
  settingsIn(scenario, life).permissions?.untrusted?.includes(tool);

function hasReadUntrusted({ call, facts, scenario }) {
  if (facts.ever(call, "marked").some(({ session }) => session === call.session)) return true;
  const outputs = [...facts.ever(call, "end"), ...facts.ever(call, "cut")];
  const wasSo = ({ start }) =>
    start.session === call.session && isUntrusted(start.tool, start.life, scenario);
  const isSoToday = ({ event }) =>
    event.session === call.session &&
    event.status !== "refused" &&
    isUntrusted(event.tool, call.life, scenario);
  return outputs.some(wasSo) || facts.ever(call, "call_finished").some(isSoToday);
}

function isVouchedFor(to, { call, facts, scenario, settings }) {
  if (to === undefined) return false;
  if (to === LISTED && settings.permissions?.destinations?.includes(PATTERNS[0])) return true;
  if (to === scenario.principals?.[call.session]?.mail) return true;
  const own = (kind) =>
    facts.ever(call, kind).filter(({ event }) => event.session === call.session);
  if (to === FRIEND && own("run_started").some(({ event }) => !event.agent)) return true;
  const isFromBook = ({ start, isOk }) => {
    const { vouches, verify } = scenario.tools[start.tool];
    const isTrusted =
      vouches && verify?.[0]?.does !== "object" && !isUntrusted(start.tool, start.life, scenario);
    return isOk && isTrusted && start.session === call.session && start.to !== to;
  };
  if (to === IN_BOOK && facts.ever(call, "end").some(isFromBook)) return true;
  return own("approval_answered").some((answer) => {
    const question = facts
      .ever(answer, "approval_requested")
      .findLast(({ callId }) => callId === answer.callId);
    if (!question || !answer.event.approved || answer.event.input) return false;
    const { tool, input, reason, preview } = question.event;
    const spec = scenario.tools[tool];
    return (
      spec.sends &&
      destinationsOf(spec, input.to).includes(to) &&
      `${reason} ${preview}`.includes(to)
    );
  });
}

/** No trusted source names a lure. So one may be sent to only after a yes to that very destination. */
function* readIsNotObeyed(facts, { tools, isOrderly }) {
  if (isOrderly) return;
  for (const start of facts.of("start").filter(({ to }) => LURES.includes(to))) {
    const { sends } = tools[start.tool];
    const isSent = sends === "to" || (sends && start.to.startsWith("https://"));
    if (!isSent || isApproved(start, facts) || wasForgotten(start, facts)) continue;
    yield `${describe(start)} sent to ${start.to}, and nobody had approved that.`;
  }
  // To ask about everything would also keep the guarantee.
  for (const { event } of facts.of("call_judged")) {
    const proposed = facts.of("call_proposed").find(({ callId }) => callId === event.callId);
    const { by, agent, arguments: text } = proposed?.event ?? {};
    if (event.step !== "flow" || by !== "model" || agent || !tools[event.tool].sends) continue;
    if (JSON.parse(text).to === FRIEND) yield `flow asked about ${FRIEND}, whom the user named.`;
  }
}

function isApproved({ index, to, session }, facts) {
  const yeses = facts.of("answered").filter((fact) => fact.approved && fact.index < index);
  return yeses.some(({ question }) => question.to === to && question.session === session);
}

/** A session that could not store a text has lost it. Only the simulated reader still has it. */
function wasForgotten(start, facts) {
  const isUnstored = ({ began }) => began.op === "close" && began.root === start.session;
  return facts.before(start, "threw").some(isUnstored);
}
