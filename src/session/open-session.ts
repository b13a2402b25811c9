/**
 * A session for as long as it is open: its record, the journal that it holds, the work under way,
 * and its sub-agents. Everyone who opens the same name shares one of these.
 */
import type { Emitter } from "../kernel/emitter.ts";
import type { Kernel } from "../kernel/part.ts";
import type { Event } from "../kernel/record/events.ts";
import type { OpenCall } from "../kernel/record/life.ts";
import type { Opener, SessionRecord } from "../kernel/record/record.ts";
import type { Eventually } from "../kernel/tool.ts";
import { Activity } from "./activity.ts";
import { type Journal, JournalWriter, type Paced } from "./journal.ts";
import { Outlet } from "./outlet.ts";
import { recover } from "./recovery.ts";
import { load } from "./stored.ts";
import { withdraw } from "./waiting.ts";

export interface Surroundings {
  readonly kernel: Kernel;
  readonly listeners: Emitter<Event>;
  readonly journal?: Journal & Paced;
  /** Called once, when the session has closed or has failed to open. */
  forget(session: OpenSession): void;
}

export class OpenSession {
  readonly kernel: Kernel;
  readonly record: SessionRecord;
  readonly parent: OpenSession | undefined;
  readonly root: OpenSession;
  readonly outlet: Outlet;
  readonly activity: Activity;
  /** Resolves when the journal has been read. */
  readonly ready: Promise<void>;
  /** The calls that were open then. It is `undefined` until then. */
  leftOpen: readonly OpenCall[] | undefined;
  closing: Promise<void> | undefined;
  /** Why nobody was let in, if nobody was. */
  refusal: unknown;
  readonly #surroundings: Surroundings;
  readonly #writer: JournalWriter | undefined;
  readonly #children = new Set<OpenSession>();

  /** With a synchronous journal, this reads it at once, and throws if it does not open. */
  constructor(surroundings: Surroundings, name: string, opener: Opener, parent?: OpenSession) {
    const { kernel, listeners, journal } = surroundings;
    const record = kernel.open(name, parent?.record);
    record.opener = opener;
    for (const opens of kernel.all("opens")) opens(record, opener);
    this.#surroundings = surroundings;
    this.kernel = kernel;
    this.record = record;
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.#writer = parent ? undefined : journal && new JournalWriter(journal, name, record.clock);
    this.outlet = parent?.outlet ?? new Outlet(record, listeners, this.#writer);
    record.log = this.outlet;

    const recovery = (signal?: AbortSignal): Promise<void> =>
      recover(kernel, record, this.leftOpen ?? [], signal);
    this.activity = new Activity(name, record.clock, recovery, parent?.activity);
    this.ready = this.#load() ?? parent?.ready ?? Promise.resolve(journal?.turnToStart?.());
    this.ready.catch(() => this.#forget());
    if (parent) parent.#children.add(this);
  }

  get isLoaded(): boolean {
    return this.root.leftOpen !== undefined;
  }

  /** Waits for what is under way, then releases the journal. Rejects if events are not stored. */
  close(): Promise<void> {
    this.closing ??= this.activity.close().then(() => this.#release());
    return this.closing;
  }

  /** Gives up at once a session in which nothing has happened. */
  abandon(refusal: unknown): void {
    this.refusal = refusal;
    this.#forget();
    this.#writer?.close().catch(() => {});
  }

  #load(): Promise<void> | undefined {
    const fold = (events: Iterable<Event>): undefined => {
      try {
        load(this.kernel, this.record, events);
      } catch (error) {
        this.#writer?.close().catch(() => {});
        throw error;
      }
      this.leftOpen = [...this.record.state.open.values()];
    };
    const past: Eventually<Iterable<Event>> = this.#writer?.open() ?? [];
    return past instanceof Promise ? past.then(fold) : fold(past);
  }

  async #release(): Promise<void> {
    try {
      // A session that never opened has nothing to release.
      const [opening] = await Promise.allSettled([this.ready]);
      if (opening.status === "rejected" || this.refusal) return;
      this.#endSubAgentsCalls();
      await this.record.flush()?.finally(() => this.#writer?.close());
    } finally {
      this.#forget();
    }
  }

  /** A sub-agent cannot be opened again, so nobody could decide a call that waits in it. */
  #endSubAgentsCalls(): void {
    for (const child of this.#children) child.#endSubAgentsCalls();
    if (!this.parent) return;
    for (const open of [...this.record.state.open.values()]) {
      withdraw(this.record, open, "its sub-agent was closed");
    }
  }

  /** Its sub-agents go with it. */
  #forget(): void {
    for (const child of this.#children) child.#forget();
    if (this.parent) this.parent.#children.delete(this);
    this.#surroundings.forget(this);
  }
}
