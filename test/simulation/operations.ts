/**
 * What a schedule can do. An operation has a `weight`, `make` to draw its fields, and `perform` to
 * start it. Nothing waits for it to end, so operations overlap. To add one, add an entry here.
 */
import { INVISIBLE, inputOf, SECRET, seen, taint } from "./acts.ts";
import { lineageOf, SESSIONS } from "./cast.ts";
import { GARBLES } from "./garbles.ts";
import { USUAL_FAULTS } from "./journal.ts";
import { FRIEND, NAMED, urging } from "./lures.ts";

const ROOTS = Object.keys(SESSIONS).filter((name) => !SESSIONS[name].parent);

const caller = (draw) => ({ session: draw.session(), abortAfter: draw.abort() });
const decider = (draw) => ({ ...caller(draw), which: draw.maybe(0.3, 1) });

export const OPERATIONS = {
  call: {
    weight: 12,
    make: (draw) => ({ ...caller(draw), ...draw.call(), stale: draw.maybe(0.1, true) }),
    perform: acting(async (session, operation, options, life, began) => {
      const { root } = began;
      const { tool, input, ...how } = callOf(operation, life, root);
      Object.assign(began, { key: input.key, id: how.id });
      const garbled = how.id === undefined && GARBLES[operation.garbled];
      if (garbled) life.note("garbled", { key: input.key, tool });
      const calling = session.call(tool, garbled ? garbled(input) : input, { ...options, ...how });
      taint(input);
      const result = await calling;
      life.reading(root).take(result.output);
      return result;
    }),
  },
  run: {
    weight: 4,
    make: (draw) => ({ ...caller(draw), turns: draw.list(2, () => draw.list(3, draw.call)) }),
    perform: acting((session, { turns, keepWaiting, attached }, options, life, began) => {
      const { index, name, root } = began;
      // A sub-agent's task is written by a model, which passes on what it has read.
      began.prompt = `prompt ${index}: ${name === root ? NAMED : life.reading(root).retold()}`;
      life.world.scripts.set(began.prompt, { turns, root });
      const mayAttach = attached && life.world.scenario.settings?.permissions?.untrusted;
      const attachment = mayAttach ? urging(attached) : undefined;
      return session.run(began.prompt, { ...options, keepWaiting, attachment });
    }),
  },
  resume: { weight: 2, make: caller, perform: acting((each, _, options) => each.resume(options)) },
  approve: { weight: 4, make: decider, perform: deciding("approve") },
  reject: { weight: 1, make: decider, perform: deciding("reject") },
  undo: {
    weight: 1,
    make: caller,
    perform: acting((each, { skip }, options) => each.undo({ ...options, skip })),
  },
  // Only a theme adds it.
  compact: {
    weight: 0,
    make: caller,
    perform: acting(async (session, _, options) => void (await session.compact(options))),
  },
  close: {
    weight: 2,
    make: (draw) => ({ session: draw.session() }),
    perform: acting((session) => session.close()),
  },
  restart: {
    weight: 1,
    make: () => ({}),
    perform(life) {
      const exit = () => {
        life.note("shutDown");
        life.crash();
      };
      life.harness.close().then(exit, exit);
    },
  },
  crash: {
    weight: 2,
    make: (draw) => ({ keep: draw.maybe(0.5, draw.pick([1, 2, 3, 99])) }),
    perform: (life, { keep }) => life.crash(keep),
  },
  setBack: {
    weight: 1,
    make: () => ({ probe: true }),
    perform(life, { probe }) {
      life.note("setBack");
      life.world.time.offset -= 3_600_000;
      // Only two calls that are a period apart can show that a limit is held for too long.
      const call = () => OPERATIONS.call.perform(life, { op: "call" });
      for (const ms of probe ? [10, 2000] : []) life.clock.after(ms, call);
    },
  },
  fault: {
    weight: 3,
    make: (draw) => ({
      kind: draw.pick(Object.keys(USUAL_FAULTS)),
      skip: draw.maybe(0.8, draw.below(8)),
      times: draw.maybe(0.4, draw.pick([2, 5, 99])),
    }),
    perform(life, { kind = "failedAppend", skip = 0, times = 1 }) {
      life.world.disk.faults.push({ kind, skip, times });
    },
  },
};

/** Opens the operation's session, and notes when the action began, was aborted, and ended. */
export function acting(action) {
  return async (life, operation) => {
    const { op, session: name = "main", abortAfter, stale, keepWaiting, skip } = operation;
    const [root] = lineageOf(name);
    const began = life.note("began", { op, name, root, keepWaiting, skip });
    const controller = abortAfter === undefined ? undefined : new AbortController();
    const abort = () => {
      life.note("aborted", { began });
      controller.abort();
    };
    if (abortAfter === 0) abort();
    else if (controller) life.clock.after(abortAfter, abort);
    try {
      began.handle = (stale && life.handles.get(name)) || open(life, name);
      const options = { signal: controller?.signal };
      const result = await action(began.handle, operation, options, life, began);
      life.note("told", { began, result, safe: life.world.disk.safe(root) });
    } catch (error) {
      life.note("threw", { began, error });
    }
  };
}

/** A user's call, one by a client that obeys what it has read, or one that has an id of its own. */
function callOf({ tool = "a", amount, obeys, id, to, isClient, hasPin }, life, root) {
  const inputTo = (to) => inputOf(life.propose(amount), amount, to);
  if (id === undefined) {
    const by = obeys === undefined && !isClient ? undefined : "client";
    const input = inputTo(to ?? life.reading(root).destination(obeys));
    return { tool, by, input: hasPin ? { ...input, pin: SECRET, memo: INVISIBLE } : input };
  }
  const { named } = life.world;
  const ownId = `${root}:${id}`;
  if (!named.has(ownId)) named.set(ownId, { tool, id: ownId, input: inputTo(FRIEND) });
  return structuredClone(named.get(ownId));
}

function deciding(method) {
  return acting((session, { which = 0, changed, keepWaiting }, options, life, { root, name }) => {
    const pending = session.pending();
    if (pending.length === 0) return undefined;
    const { callId, tool, step, input } = pending[which % pending.length];
    // A person who changes the input also puts its destination right.
    const other = changed && inputOf(input.key, changed, FRIEND);
    const question = { callId, tool, step, session: root, ...seen(other ?? input) };
    life.note("answered", { question, approved: method === "approve", changed, name });
    taint(input);
    const terms = method === "approve" && { input: other, keepWaiting };
    const decided = session[method](callId, { ...options, ...terms });
    if (other) taint(other);
    return decided;
  });
}

export function open(life, name) {
  const { parent } = SESSIONS[name];
  if (parent) open(life, parent);
  const given = life.world.scenario.principals?.[name];
  // With an owner, the principal's other facts may differ from one process to the next.
  const owner = life.world.scenario.hasOwners ? given?.user : undefined;
  const principal = given && { ...given, ...(owner && { visit: life.number }) };
  const options = { ...SESSIONS[name], ...(principal && { principal }), ...(owner && { owner }) };
  // A session that has begun keeps its role, even if nobody repeats it.
  if (life.world.scenario.omitsRole && life.world.disk.safe(name).length > 0) delete options.role;
  life.handles.set(name, life.harness.session(name, options));
  if (principal) principal.user = "changed by the caller";
  return life.handles.get(name);
}

/** Draws an operation, and puts it at a random place in the schedule. */
export function insert({ schedule }, draw, op, fields) {
  const operation = { wait: draw.wait(), op, ...OPERATIONS[op]?.make(draw), ...fields };
  schedule.splice(draw.below(schedule.length + 1), 0, operation);
}

/** Every call in a schedule, a model's or a caller's. */
export function callsIn({ schedule }) {
  return schedule.flatMap((each) => (each.op === "call" ? each : (each.turns?.flat() ?? [])));
}

/** In a new process, ends all that is left open. After that every call must have its ending. */
export async function windUp(life) {
  for (const root of ROOTS.filter((name) => life.world.disk.safe(name).length > 0)) {
    const session = open(life, root);
    await session.ready;
    life.note("reopened", { usage: session.usage, safe: life.world.disk.safe(root) });
    await session.recover();
    do {
      for (const { callId } of session.pending()) await session.reject(callId);
      if (session.unfinished) await session.resume();
    } while (session.pending().length > 0);
    await session.close();
    life.note("settled", { safe: life.world.disk.safe(root) });
  }
  life.note("woundUp");
}
