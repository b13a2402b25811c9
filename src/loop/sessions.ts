/**
 * The open sessions of a harness, by name. One name has one `Session` at a time, because two would
 * write the same journal from different states.
 */
import type { Principal } from "../kernel/tool.ts";
import { canonical } from "../schema/values.ts";
import { type RecordOptions, SessionRecord } from "../session/record.ts";
import { type Engine, Session } from "./session.ts";

export interface SessionOptions {
  readonly principal?: Principal;
  readonly role?: string;
  /** Refuse a call that needs approval, instead of letting it wait. */
  readonly unattended?: boolean;
  /** The name of an open session, to make this one its sub-agent. */
  readonly parent?: string;
}

/** `role` is for a session that names none. */
interface Shared extends Pick<RecordOptions, "listeners" | "mask" | "journal" | "clock" | "role"> {
  /** Throws if there is no such role. */
  checkRole(role: string | undefined): void;
}

export class Sessions {
  readonly #engine: Engine;
  readonly #shared: Shared;
  readonly #open = new Map<string, { session: Session; record: SessionRecord }>();

  constructor(engine: Engine, shared: Shared) {
    this.#engine = engine;
    this.#shared = shared;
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
    const own = { name, principal, unattended, role, parent: parent?.record };
    const record = new SessionRecord({ ...shared, ...own });

    const checkPast = (): void => {
      try {
        const { started } = record.state;
        if (started) checkPrincipal(name, started.principal, principal);
        checkRole(record.roles.at(-1));
      } catch (error) {
        record.close().catch(() => {});
        throw error;
      }
    };
    const loading = record.load();
    if (!loading) checkPast();
    const ready = loading?.then(checkPast) ?? parent?.session.ready ?? Promise.resolve();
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
    this.#open.set(name, { session, record });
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
function checkPrincipal(name: string, owner?: Principal, given?: Principal): void {
  const plain = (value: unknown): string => canonical(JSON.parse(JSON.stringify(value ?? null)));
  if (given === undefined || plain(given) === plain(owner)) return;
  throw new Error(`The session "${name}" belongs to another principal. Use another name.`);
}
