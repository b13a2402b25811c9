/**
 * One session's record: who is asking, what has happened, and `emit` to add what happens next.
 * Each event goes to the state, then to the journal, then to the listeners.
 */

import { type Clock, systemClock } from "../clock.ts";
import { Emitter } from "../emitter.ts";
import type { Eventually, Principal } from "../tool.ts";
import { type Event, type Happening, isRecorded, type Mode } from "./events.ts";
import { type Journal, JournalWriter } from "../../session/journal.ts";
import { type Mask, maskedCopy } from "../../session/masked.ts";
import type { Message } from "./messages.ts";
import type { OpenCall } from "./life.ts";
import { type Run, State } from "./state.ts";

/** What an extension sees of a session. */
export interface SessionView {
  readonly name: string;
  readonly principal: Principal | undefined;
  /** The session that a person opened: this one, unless it is a sub-agent. */
  readonly root: SessionView;
  readonly messages: readonly Message[];
  /** The run under way. It is one object for as long as that lasts, so it can serve as a key. */
  readonly run: { readonly turns: number; readonly objections: number } | undefined;
}

export interface RecordOptions {
  readonly name?: string;
  readonly principal?: Principal;
  readonly role?: string;
  /** Set when nobody could ever approve a call, so that one is refused and does not wait. */
  readonly unattended?: boolean;
  /** Makes this a sub-agent: it shares that session's principal, journal, budget and roles. */
  readonly parent?: SessionRecord;
  readonly clock?: Clock;
  readonly journal?: Journal;
  readonly listeners?: Emitter<Event>;
  /** Applied to all that the journal and the listeners get. */
  readonly mask?: Mask;
}

const UNMASKED: Mask = (text) => text;

export class SessionRecord implements SessionView {
  readonly name: string;
  readonly state = new State();
  readonly root: SessionRecord;
  /** Its parents, from the root down, and then itself. */
  readonly lineage: readonly SessionRecord[];
  readonly unattended: boolean;
  readonly clock: Clock;
  readonly mask: Mask;
  /** This session's own events, unmasked. It is for the core only. */
  readonly events = new Emitter<Event>();
  /** For listeners to this session alone. They get what the harness's listeners get. */
  readonly watchers = new Emitter<Event>();
  /** The calls that were open when the journal was read. */
  leftOpen: readonly OpenCall[] = [];
  isLoaded = false;
  /** A mode that was set in this process. It is stored along with the next event. */
  chosenMode: Mode | undefined;
  readonly #options: RecordOptions;
  readonly #writer: JournalWriter | undefined;
  /** Makes call ids differ between sessions, so that they can serve as idempotency keys. */
  readonly #idPrefix: string;

  constructor(options: RecordOptions = {}) {
    const { parent, journal } = options;
    this.#options = options;
    this.name = options.name ?? "default";
    this.root = parent?.root ?? this;
    this.lineage = [...(parent?.lineage ?? []), this];
    this.unattended = options.unattended ?? parent !== undefined;
    this.clock = options.clock ?? systemClock;
    this.mask = options.mask ?? UNMASKED;
    if (journal && !parent) this.#writer = new JournalWriter(journal, this.name, this.clock);
    this.#idPrefix = Math.floor(this.clock.random() * 2 ** 52).toString(36);
  }

  get principal(): Principal | undefined {
    return this.root.#options.principal ?? this.root.state.started?.principal;
  }

  get messages(): readonly Message[] {
    return this.state.history.messages;
  }

  get run(): Run | undefined {
    return this.state.run;
  }

  /** This session's role after those of its parents. A call must satisfy every one. */
  get roles(): readonly (string | undefined)[] {
    return this.lineage.map((each) => each.#options.role ?? each.state.started?.role);
  }

  /** Folds the journal into the state. With a synchronous journal this is synchronous. */
  load(): Eventually<void> {
    const fold = (events: readonly Event[]): void => {
      for (const event of events) this.state.apply(event);
      this.leftOpen = [...this.state.open.values()];
      this.isLoaded = true;
    };
    const past = this.#writer?.open() ?? [];
    return Array.isArray(past) ? fold(past) : past.then(fold);
  }

  emit(happening: Happening): void {
    if (isRecorded(happening)) this.root.#recordSetUp();
    this.#record(happening);
  }

  storeMode(): void {
    if (this.state.started) this.#recordSetUp();
  }

  /** These wait for a first event, so that a session in which nothing happens stores nothing. */
  #recordSetUp(): void {
    const { principal, chosenMode: mode, state } = this;
    const { role } = this.#options;
    if (!state.started) this.#record({ type: "session_started", principal, role, mode });
    if (mode && mode !== state.mode) this.#record({ type: "mode_set", mode });
  }

  #record(happening: Happening): void {
    const { root } = this;
    const seq = isRecorded(happening) ? root.state.lastSeq + 1 : undefined;
    const event: Event = Object.assign({}, happening, {
      session: root.name,
      at: this.clock.now(),
      seq,
    });
    this.state.apply(event);
    const published = root === this ? event : { ...event, agent: this.name };
    if (root !== this) root.state.apply(published);
    root.#publish(published);
    this.events.emit(event);
  }

  /** Rejects unless every event so far is safely stored. */
  async flush(signal?: AbortSignal): Promise<void> {
    await this.root.#writer?.flush(signal);
  }

  /** Releases the journal, without flushing it. */
  async close(): Promise<void> {
    await this.#writer?.close();
  }

  newCallId(): string {
    return `${this.root.#idPrefix}-${++this.root.state.lastCallNumber}`;
  }

  #publish(event: Event): void {
    const { listeners } = this.#options;
    const writer = isRecorded(event) ? this.#writer : undefined;
    if (!writer && !listeners?.isHeard(event.type) && !this.watchers.isHeard(event.type)) return;
    // A picture's bytes are kept apart, as a secret is, so that they do not flood the log.
    const media = "media" in event && event.media?.map(({ mimeType }) => ({ mimeType, data: "" }));
    const [shown, differs] = maskedCopy(media ? { ...event, media } : event, this.mask);
    writer?.write(shown, differs || media ? maskedCopy(event, UNMASKED)[0] : undefined);
    listeners?.emit(shown);
    this.watchers.emit(shown);
  }
}
