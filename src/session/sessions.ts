/**
 * The open sessions of a harness, by name. One name has one `Session` at a time, because two would
 * write the same journal from different states.
 */
import { systemClock } from "../kernel/clock.ts";
import { codedError } from "../kernel/outcome.ts";
import type { Principal } from "../kernel/tool.ts";
import { canonical } from "../schema/values.ts";
import type { Question } from "../kernel/record/events.ts";
import {
  type Journal,
  type Paced,
  type StoredSession,
  withoutRepeats,
} from "./journal.ts";
import { isUndecided } from "../kernel/record/life.ts";
import { type RecordOptions, SessionRecord } from "../kernel/record/record.ts";
import { State } from "../kernel/record/state.ts";
import { unknownOptions } from "./options.ts";
import { type Engine, Session } from "./session.ts";

export interface SessionOptions {
  /** `undefined` is a caller who is not logged in. Leave the key out to open it as the application. */
  readonly principal?: Principal;
  readonly role?: string;
  /** Refuse a call that needs approval, instead of letting it wait. */
  readonly unattended?: boolean;
  /** The name of an open session, to make this one its sub-agent. */
  readonly parent?: string;
}

/** `role` is for a session that names none. */
interface Shared extends Pick<RecordOptions, "listeners" | "mask" | "clock" | "role"> {
  readonly journal?: Journal & Paced;
  /** Throws if there is no such role. */
  checkRole(role: string | undefined): void;
  /** Asked when the first session opens. By then there are listeners, and tools that came late. */
  firstNotices(): string[];
}

interface Entry {
  readonly session: Session;
  readonly record: SessionRecord;
  /** The options of all who opened it while its journal was being read. */
  readonly openers: SessionOptions[];
}

export class Sessions {
  readonly #engine: Engine;
  readonly #shared: Shared;
  readonly #open = new Map<string, Entry>();
  #isFirst = true;

  constructor(engine: Engine, shared: Shared) {
    this.#engine = engine;
    this.#shared = shared;
  }

  /** Throws if the role is unknown, the journal will not open, or the session is someone else's. */
  open(name: string, options: SessionOptions): Session {
    const first = this.#isFirst ? this.#shared.firstNotices() : [];
    this.#isFirst = false;
    for (const text of [...first, ...unknownOptions("session", options)]) this.#notify(name, text);
    const known = this.#open.get(name);
    if (!known) return this.#create(name, options);
    const { record, openers } = known;
    // If the owner is not known yet, the check has to wait for the journal.
    if (record.root.isLoaded || record.principal) checkPrincipal(name, record.principal, options);
    else openers.push(options);
    const has = { role: record.roles.at(-1), parent: record.lineage.at(-2)?.name };
    for (const key of ["role", "parent"] as const) {
      if (options[key] === undefined || options[key] === has[key]) continue;
      throw new Error(`The session "${name}" is open under another ${key}. Close it first.`);
    }
    if ((options.unattended ?? record.unattended) !== record.unattended) {
      this.#notify(name, `The session "${name}" is already open, so "unattended" is ignored.`);
    }
    return known.session;
  }

  /** Every call that waits, in this harness or in the journal. */
  async pending(): Promise<(Question & { session: string })[]> {
    const live = [...this.#open.values()].filter(({ record }) => record.isLoaded);
    const waiting = live.flatMap(({ session }) =>
      session.pending().map((question) => ({ ...question, session: session.name })),
    );
    for await (const { session, state, isHeld } of this.#stored()) {
      if (live.some(({ record }) => record.name === session)) continue;
      for (const call of state.open.values()) {
        if (call.question && isUndecided(call, isHeld)) waiting.push({ ...call.question, session });
      }
    }
    return waiting;
  }

  /** The sessions that a crash left in the middle of a call or a run. */
  async unfinished(): Promise<string[]> {
    const names: string[] = [];
    for await (const { session, state, isHeld } of this.#stored()) {
      const calls = [...state.open.values()].filter(({ stage }) => stage !== "queued");
      const isCutOff = calls.some(({ stage }) => stage !== "waiting");
      const holdsUpRun = calls.some(({ by, isSetAside }) => by === "model" && !isSetAside);
      if (!isHeld && (isCutOff || (state.run && !holdsUpRun))) names.push(session);
    }
    return names;
  }

  async *#stored(): AsyncGenerator<StoredSession & { state: State }> {
    const { journal } = this.#shared;
    if (journal && !journal.unsettled) {
      this.#notify("", "This journal has no unsettled(), so only the open sessions are listed.");
    }
    for await (const stored of journal?.unsettled?.() ?? []) {
      yield { ...stored, state: new State(withoutRepeats(stored.events)) };
    }
  }

  #notify(session: string, text: string): void {
    const { listeners, clock = systemClock } = this.#shared;
    listeners?.emit({ type: "notice", text, session, at: clock.now() });
  }

  /** Closes every session, even if one of them fails to. Then rejects with the first error. */
  async closeAll(): Promise<void> {
    const closing: Promise<void>[] = [];
    while (this.#open.size > 0) {
      closing.push(...[...this.#open.values()].map(({ session }) => session.close()));
      await Promise.allSettled(closing);
    }
    await Promise.all(closing);
  }

  #create(name: string, options: SessionOptions): Session {
    const { checkRole, ...shared } = this.#shared;
    const { principal, unattended, role = shared.role } = options;
    checkRole(role);
    const parent = options.parent === undefined ? undefined : this.#open.get(options.parent);
    if (options.parent !== undefined && !parent) {
      throw new Error(`No session named "${options.parent}" is open, so it cannot be a parent.`);
    }
    // A sub-agent acts for its parent's principal, and must not seem to act for another.
    if (principal && parent?.record.principal)
      checkPrincipal(name, parent.record.principal, options);
    const own = { name, principal, unattended, role, parent: parent?.record };
    const record = new SessionRecord({ ...shared, ...own });

    const openers = [options];
    const checkPast = (): void => {
      try {
        const { started } = record.state;
        const owner = started ? started.principal : record.principal;
        for (const opener of parent ? [] : openers.splice(0)) checkPrincipal(name, owner, opener);
        checkRole(record.roles.at(-1));
      } catch (error) {
        record.close().catch(() => {});
        throw error;
      }
    };
    const loading = record.load();
    if (!loading) checkPast();
    const ready =
      loading?.then(checkPast) ??
      parent?.session.ready ??
      Promise.resolve(shared.journal?.turnToStart?.());
    ready.catch(() => this.#forget(record));

    const release = async (): Promise<void> => {
      try {
        // A session that never opened has nothing to release.
        const [opening] = await Promise.allSettled([ready]);
        if (opening.status === "fulfilled") await record.flush().finally(() => record.close());
      } finally {
        this.#forget(record);
      }
    };
    const session = new Session(record, this.#engine, { ready, parent: parent?.session, release });
    this.#open.set(name, { session, record, openers });
    return session;
  }

  /** Its sub-agents go with it. */
  #forget(closed: SessionRecord): void {
    for (const [name, { record }] of this.#open) {
      if (record.lineage.includes(closed)) this.#open.delete(name);
    }
  }
}

/** A session holds one customer's history and waiting calls. It must not open for another. */
function checkPrincipal(name: string, owner: Principal | undefined, options: SessionOptions): void {
  const plain = (value: unknown): string => canonical(JSON.parse(JSON.stringify(value ?? null)));
  if (!("principal" in options) || plain(options.principal) === plain(owner)) return;
  const text = `The session "${name}" belongs to another principal. Use another name.`;
  throw codedError("wrong_principal", text);
}
