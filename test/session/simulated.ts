/** What the manual promises to a service, also with a second process and with unruly listeners. */
import { BREAKS, inputOf, TAINT } from "../simulation/acts.ts";
import { acting, insert, OPERATIONS } from "../simulation/operations.ts";
import { STOPS } from "../simulation/people.ts";
import { SCHEMAS } from "../simulation/tools.ts";

/** A listener that calls back in causes more events, so it must stop at some point. */
const MOST_CALLBACKS = 4;
const HEARD = ["call_proposed", "approval_requested", "call_started", "call_finished"];

export const session = {
  race(scenario, draw) {
    if (draw.chance(0.3)) addService(scenario, draw);
  },
  upheaval(scenario, draw) {
    const { chance, maybe, pick } = draw;
    if (chance(0.15)) for (const each of scenario.schedule) each.isRival = maybe(0.4, true);
    if (chance(0.1)) insert(scenario, draw, "fault", { kind: "failedOpen", skip: pick([0, 1]) });
    if (chance(0.15)) insert(scenario, draw, "fault", { kind: "tornLine", times: 1 });
    if (chance(0.25)) {
      const does = pick([
        "throw",
        "reject",
        "scribble",
        "approve",
        "reject a call",
        "call",
        "close",
      ]);
      scenario.listener = {
        does,
        on: does.includes("approve") ? "approval_requested" : pick(HEARD),
      };
    }
    if (chance(0.2))
      insert(scenario, draw, "reuseId", { session: draw.session(), isSame: chance(0.5) });
  },
  orderly(scenario, draw) {
    const { chance, below } = draw;
    const { schedule } = scenario;
    if (chance(0.2)) schedule.push({ wait: draw.wait(), op: "reuseId", isSame: chance(0.5) });
    const decision = schedule.findIndex(({ op }) => op === "reject" || op === "approve");
    if (decision < 0 || !chance(0.3)) return;
    schedule.splice(decision, 0, {
      wait: draw.wait(),
      op: "fault",
      kind: "tornLine",
      skip: 1 + below(3),
    });
  },
  operations: { reuseId: { perform: acting(reuseId) } },
  hearsFirst(life, event) {
    const { does, on } = life.world.scenario.listener ?? {};
    if (event.type !== on) return undefined;
    if (does === "scribble" && event.input) Reflect.set(event.input.order, "amount", TAINT);
    return BREAKS[does]?.(life);
  },
  hearsLast(life, event) {
    const { does, on } = life.world.scenario.listener ?? {};
    const op = { approve: "approve", "reject a call": "reject", call: "call", close: "close" }[
      does
    ];
    if (!op || event.type !== on || life.world.isCalm || life.dead) return;
    life.callbacks = (life.callbacks ?? 0) + 1;
    if (life.callbacks <= MOST_CALLBACKS)
      OPERATIONS[op].perform(life, { op, session: event.session });
  },
  oracles: { "A service gets what it asks for": service, "An id names one call": oneCallPerId },
};

/** Passes back an id from the journal: the harness's with the same input, or any with another. */
async function reuseId(handle, { isSame }, options, life, began) {
  const isUsable = ({ type, ownId, arguments: text }) =>
    type === "call_proposed" && !(isSame && ownId) && text.startsWith("{");
  const used = life.world.disk.safe(began.root).findLast(isUsable);
  if (!used) return undefined;
  const input = isSame ? used.arguments : inputOf(life.propose());
  const { status, code } = await handle.call(used.tool, input, { ...options, id: used.callId });
  life.note("reused", { id: used.callId, status, code });
}

function* oneCallPerId(facts) {
  for (const { id, status, code } of facts.of("reused")) {
    const isRefused = status === "refused" && ["malformed_call", "not_run"].includes(code);
    if (!isRefused)
      yield `The id ${id} was taken for another call, which ended as ${code ?? status}.`;
  }
}

function addService(scenario, draw) {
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

function* service(facts, scenario) {
  yield* keptWaiting(facts);
  if (!scenario.steps) yield* stableDefaults(facts);
  for (const request of scenario.stop ? facts.of("request") : []) {
    const last = facts.before(request, "stop").findLast(({ prompt }) => prompt === request.prompt);
    if (request.prompt && !last?.letsOn) yield `A request at ${request.t} ms got past the stop.`;
  }
}

function* keptWaiting(facts) {
  for (const { began, result } of facts.of("told")) {
    const isSpent =
      ["rate_limited", "unavailable"].includes(result?.code) &&
      !result.output.includes("still waits");
    if (began.keepWaiting && isSpent)
      yield `An approval was spent on a call that was ${result.code}.`;
  }
  for (const ending of facts.of("call_finished")) {
    const { callId, session, agent, output } = ending.event;
    const waited = facts.before(ending, "approval_requested").some((f) => f.callId === callId);
    if (agent || !waited || !output.includes("a new prompt came first")) continue;
    const isNext = ({ index, life, event }) =>
      index > ending.index && life === ending.life && event.session === session && !event.agent;
    const prompt = facts.of("run_started").find(isNext)?.event.prompt;
    const began = prompt && facts.of("began").find((fact) => fact.prompt === prompt);
    if (began?.keepWaiting) yield `A run with keepWaiting closed the call ${callId}.`;
  }
  for (const request of facts.of("request").filter(({ prompt }) => prompt)) {
    const { name } = facts.of("began").find(({ prompt }) => prompt === request.prompt);
    const own = (kind) =>
      facts.before(request, kind).filter(({ event }) => event.session === name && !event.agent);
    if (own("compacted").length > 0 || facts.before(request, "threw").length > 0) continue;
    const ended = own("call_finished").map(({ callId }) => callId);
    const due = own("call_set_aside").filter(({ callId }) => ended.includes(callId));
    const notes = request.messages.filter(({ text }) => /was waiting has ended/.test(text));
    if (notes.length < due.length) yield "A model was not told how a waiting call ended.";
  }
}

/** Unless a step or a person changes the input, a call keeps the default that it first got. */
function* stableDefaults(facts) {
  for (const question of facts.of("approval_requested")) {
    const isOurs = ({ callId }) => callId === question.callId;
    if (facts.of("answered").some((fact) => fact.changed && isOurs(fact.question))) continue;
    const earlier = facts.before(question, "approval_requested").find(isOurs);
    if (!earlier || facts.before(question, "threw").length > 0) continue;
    if (earlier.event.input.tag !== question.event.input.tag) {
      yield `The call ${question.callId} was asked about again with another default.`;
    }
  }
}
