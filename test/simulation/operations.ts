/**
 * What a schedule can do. An operation has a `weight`, `make` to draw its fields, and `perform` to
 * start it. Nothing waits for it to end, so operations overlap. To add one, add an entry here.
 */
import { inputOf, seen, taint } from "./acts.ts";
import { FAULTS } from "./journal.ts";

/** The sessions of every scenario. A sub-agent is opened under its parent. */
export const SESSIONS = {
  main: {},
  other: { role: "developer" },
  child: { parent: "main" },
  reader: { parent: "main", role: "reviewer" },
  nephew: { parent: "other" },
};
const ROOTS = Object.keys(SESSIONS).filter((name) => !SESSIONS[name].parent);

const caller = (draw) => ({ session: draw.session(), abortAfter: draw.abort() });
const decider = (draw) => ({ ...caller(draw), which: draw.maybe(0.3, 1) });

export const OPERATIONS = {
  call: {
    weight: 12,
    make: (draw) => ({ ...caller(draw), ...draw.call(), stale: draw.maybe(0.1, true) }),
    perform: acting((session, { tool = "a", amount }, options, life) => {
      const input = inputOf(life.propose(amount), amount);
      const result = session.call(tool, input, options);
      taint(input);
      return result;
    }),
  },
  run: {
    weight: 4,
    make: (draw) => ({ ...caller(draw), turns: draw.list(2, () => draw.list(3, draw.call)) }),
    perform: acting((session, { turns }, options, life, began) => {
      began.prompt = `prompt ${began.index}`;
      life.world.scripts.set(began.prompt, turns);
      return session.run(began.prompt, options);
    }),
  },
  resume: { weight: 2, make: caller, perform: acting((each, _, options) => each.resume(options)) },
  approve: { weight: 4, make: decider, perform: deciding("approve") },
  reject: { weight: 1, make: decider, perform: deciding("reject") },
  undo: { weight: 1, make: caller, perform: acting((each, _, options) => each.undo(options)) },
  close: {
    weight: 2,
    make: (draw) => ({ session: draw.session() }),
    perform: acting((session) => session.close()),
  },
  restart: {
    weight: 1,
    make: () => ({}),
    perform(life) {
      const exit = () => void life.crash();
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
      kind: draw.pick(Object.keys(FAULTS)),
      skip: draw.maybe(0.8, draw.below(8)),
      times: draw.maybe(0.4, draw.pick([2, 5, 99])),
    }),
    perform(life, { kind = "failedAppend", skip = 0, times = 1 }) {
      life.world.disk.faults.push({ kind, skip, times });
    },
  },
};

/** Opens the operation's session, and notes when the action began, was aborted, and ended. */
function acting(action) {
  return async (life, operation) => {
    const { op, session: name = "main", abortAfter, stale } = operation;
    const root = SESSIONS[name].parent ?? name;
    const began = life.note("began", { op, name, root });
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

function deciding(method) {
  return acting((session, { which = 0 }, options, life, { root }) => {
    const pending = session.pending();
    if (pending.length === 0) return undefined;
    const { callId, tool, step, input } = pending[which % pending.length];
    const question = { callId, tool, step, session: root, ...seen(input) };
    life.note("answered", { question, approved: method === "approve" });
    taint(input);
    return session[method](callId, options);
  });
}

function open(life, name) {
  const { parent } = SESSIONS[name];
  if (parent) open(life, parent);
  life.handles.set(name, life.harness.session(name, SESSIONS[name]));
  return life.handles.get(name);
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
