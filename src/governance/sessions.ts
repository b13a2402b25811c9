/**
 * The open sessions of a harness. Opening one folds its journal into its state, and from then on
 * its events leave masked and frozen: to the journal first, and then to the listeners.
 */

import type { Clock } from "../kernel/clock.ts";
import type { Emitter } from "../kernel/emitter.ts";
import type { Principal } from "../kernel/tool.ts";
import { Session, type SessionParts } from "../loop/session.ts";
import { canonical } from "../schema/values.ts";
import { type Event, isRecorded } from "../session/events.ts";
import { type Journal, JournalWriter } from "../session/journal.ts";
import { SessionRecord } from "../session/record.ts";
import type { Policy } from "./permissions/policy.ts";
import { maskedCopy } from "./secrets.ts";

export interface SessionOptions {
  readonly principal?: Principal;
  readonly role?: string;
  /** Refuse a call that needs approval, instead of letting it wait. */
  readonly unattended?: boolean;
  /** The name of an open session, to make this one its sub-agent. */
  readonly parent?: string;
}

interface Shared {
  readonly events: Emitter<Event>;
  readonly mask: (text: string) => string;
  readonly policy: Policy;
  readonly journal?: Journal;
  readonly clock?: Clock;
  /** For a session that names none. */
  readonly role?: string;
}

type PartsFor = (record: SessionRecord) => Omit<SessionParts, "loading" | "close">;

export class Sessions {
  readonly #shared: Shared;
  readonly #partsFor: PartsFor;
  readonly #open = new Map<string, { session: Session; record: SessionRecord }>();

  constructor(shared: Shared, partsFor: PartsFor) {
    this.#shared = shared;
    this.#partsFor = partsFor;
  }

  /** Throws if the role is unknown, the journal will not open, or the session is someone else's. */
  open(name: string, options: SessionOptions): Session {
    const known = this.#open.get(name);
    if (!known) return this.#create(name, options);
    checkPrincipal(name, known.record.principal, options.principal);
    if (options.role === undefined || options.role === known.record.roles.at(-1)) {
      return known.session;
    }
    throw new Error(`The session "${name}" is open under another role. Close it first.`);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ session }) => session.close()));
  }

  #create(name: string, options: SessionOptions): Session {
    const { clock, policy } = this.#shared;
    const { role = this.#shared.role } = options;
    policy.role(role);
    const parent = options.parent === undefined ? undefined : this.#recordOf(options.parent);
    const journal = parent ? undefined : this.#shared.journal;
    const writer = journal && new JournalWriter(journal, name);
    const record = new SessionRecord({
      ...options,
      name,
      role,
      parent,
      clock,
      publish: (event) => this.#publish(event, writer),
      flush: () => writer?.flush(),
    });

    const release = async (): Promise<void> => {
      this.#open.delete(name);
      await journal?.close?.(name);
    };
    const load = (past: Iterable<Event>): void => {
      try {
        for (const event of past) record.state.apply(event);
        const { started } = record.state;
        if (started) checkPrincipal(name, started.principal, options.principal);
        policy.role(record.roles.at(-1));
      } catch (error) {
        release().catch(() => {});
        throw error;
      }
    };
    const past = journal?.open(name) ?? [];
    const loading = "then" in past ? Promise.resolve(past).then(load) : void load(past);
    loading?.catch(() => this.#open.delete(name));

    const close = (): Promise<void> => record.flush().finally(release);
    const session = new Session(record, { ...this.#partsFor(record), loading, close });
    this.#open.set(name, { session, record });
    return session;
  }

  #publish(event: Event, writer?: JournalWriter): void {
    const { events, mask } = this.#shared;
    const isKept = writer && isRecorded(event);
    if (!isKept && !events.isHeard(event.type)) return;
    const [shown, differs] = maskedCopy(event, mask);
    if (isKept) writer.write(shown, differs ? event : undefined);
    events.emit(shown);
  }

  #recordOf(name: string): SessionRecord {
    const record = this.#open.get(name)?.record;
    if (!record) throw new Error(`No session named "${name}" is open, so it cannot be a parent.`);
    return record;
  }
}

/** A session holds one customer's history and waiting calls. It must not open for another. */
function checkPrincipal(name: string, owner?: Principal, given?: Principal): void {
  const plain = (value: unknown): string => canonical(JSON.parse(JSON.stringify(value ?? null)));
  if (given === undefined || plain(given) === plain(owner)) return;
  throw new Error(`The session "${name}" belongs to another principal. Use another name.`);
}
