/**
 * A journal that goes wrong as disks and databases do, and that knows what would survive a power
 * cut. Only the process that opened a session may write to it.
 */
import { never } from "./time.ts";

const SLOW_MS = 700;

const broken = (what) => {
  throw new Error(`journal fault: ${what}`);
};

/** Each fault says which method it strikes. `work` is what that method would have done. */
export const USUAL_FAULTS = {
  failedAppend: { on: "append", strike: () => broken("no space") },
  lostAck: { on: "append", strike: (work) => broken(work() ?? "connection reset") },
  slowAppend: { on: "append", strike: (work, life) => life.sleep(SLOW_MS).then(work) },
  hungAppend: { on: "append", strike: never },
  hungAck: { on: "append", strike: (work) => work() ?? never() },
  crashBeforeAppend: { on: "append", strike: (_, life) => life.crash() },
  crashAfterAppend: { on: "append", strike: (work, life) => work() ?? life.crash() },
  failedSync: { on: "sync", strike: () => broken("I/O error") },
  slowSync: { on: "sync", strike: (work, life) => life.sleep(SLOW_MS).then(work) },
  hungSync: { on: "sync", strike: never },
  slowOpen: { on: "open", strike: (work, life) => life.sleep(5 * SLOW_MS).then(work) },
};

export const FAULTS = {
  ...USUAL_FAULTS,
  // Every earlier line has reached the disk, and this one is unreadable.
  tornLine: { on: "append", strike: (_, life) => life.crash(Infinity) },
  failedOpen: { on: "open", strike: () => broken("cannot open") },
};

export class Disk {
  /** Each is `{ kind, skip, times }`: it lets `skip` operations pass, then strikes `times` times. */
  faults = [];
  #logs = new Map();
  #options;

  /** With `ms`, the journal is asynchronous. With `buffered`, only `sync` makes an event safe. */
  constructor(options = {}) {
    this.#options = options;
  }

  /** The events of a session that would survive a power cut, with any that were stored twice. */
  safe(session) {
    const { events, synced } = this.#log(session);
    return events.slice(0, synced);
  }

  /** Of each session's events that were not synced, only the first `keep` survive. */
  cutPower(keep = 0) {
    for (const log of this.#logs.values()) {
      log.events.splice(log.synced + keep);
      log.synced = log.events.length;
      log.claim = undefined;
    }
  }

  journalFor(life) {
    const { buffered } = this.#options;
    const open = (session) => {
      if (life.dead) return never();
      const log = this.#log(session);
      if (log.claim) broken("the session is locked");
      log.claim = { life };
      const release = (error) => {
        log.claim = undefined;
        throw error;
      };
      try {
        const past = this.#perform("open", life, () => [...log.events]);
        return past instanceof Promise ? past.catch(release) : past;
      } catch (error) {
        return release(error);
      }
    };
    const append = (session, event, exact = event) => {
      const log = this.#log(session);
      const claim = log.claim?.life === life && log.claim;
      if (life.world.scenario.secret) life.note("logged", { event });
      // Only an ending holds what a tool made up, which may have no JSON. Copying all is slow.
      const copy = event.type === "call_finished" ? JSON.parse(JSON.stringify(exact)) : exact;
      return this.#perform("append", life, () => {
        if (!claim || claim !== log.claim) broken("the session is not open");
        log.events.push(copy);
        if (!buffered) log.synced = log.events.length;
      });
    };
    const sync = (session) => {
      const log = this.#log(session);
      const { length } = log.events;
      return this.#perform("sync", life, () => {
        log.synced = Math.max(log.synced, length);
      });
    };
    const close = (session) => {
      const log = this.#log(session);
      if (!life.dead && log.claim?.life === life) log.claim = undefined;
    };
    return { open, append, close, ...(buffered && { sync }) };
  }

  #perform(method, life, work) {
    const attempt = () => {
      if (life.dead) return never();
      const fault = this.faults.find(({ kind, times }) => FAULTS[kind].on === method && times > 0);
      if (!fault || fault.skip-- > 0) return work();
      fault.times--;
      life.note("fault", { fault: fault.kind });
      return FAULTS[fault.kind].strike(work, life);
    };
    const { ms } = this.#options;
    return ms === undefined ? attempt() : life.sleep(ms).then(attempt);
  }

  #log(session) {
    if (!this.#logs.has(session)) this.#logs.set(session, { events: [], synced: 0 });
    return this.#logs.get(session);
  }
}
