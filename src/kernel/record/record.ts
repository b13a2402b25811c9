/**
 * One session's record: who is asking, what has happened, and `emit` to add what happens next.
 * Each event goes to the state first, and then to the log. Lesson 13.
 */
import type { Clock } from "../clock.ts";
import { Emitter } from "../emitter.ts";
import type { Outcome } from "../outcome.ts";
import { cut } from "../text.ts";
import type { Principal } from "../tool.ts";
import type { Event, Happening, Stamp } from "./events.ts";
import type { Message } from "./messages.ts";
import { type Fold, type Run, State } from "./state.ts";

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

/** What the application says of a session when it opens it. */
export interface Opener {
  readonly principal?: Principal;
  /** If it is given, it alone says whose session this is, and the principal's facts may change. */
  readonly owner?: string;
  /** Refuse a call that needs approval, instead of letting it wait. */
  readonly unattended?: boolean;
}

/** All that the kernel needs of a journal. */
export interface Log {
  /** Takes each event, in order, and never throws. Those with a `seq` are to be stored. */
  write(event: Event): void;
  /** Rejects unless everything written so far is safely stored. */
  flush(signal?: AbortSignal): Promise<void> | undefined;
}

/** What the sessions of one kernel share. */
export interface Shared {
  readonly clock: Clock;
  readonly folds: readonly Fold[];
  /** Lets the parts add their fields to an event. */
  addFields(event: Happening, session: SessionRecord): void;
  mask(text: string, session: SessionRecord): string;
}

/** A call that is in the pipeline now. The state cannot tell it from one that a crash left open. */
export interface Flight {
  readonly outcome: Promise<Outcome>;
  /** Whether a tool has really been entered for it. `call_started` comes earlier than that. */
  hasRun: boolean;
  /** Whether it had started before this flight, which means before a crash. */
  readonly hadStarted: boolean;
}

export class SessionRecord implements SessionView {
  readonly name: string;
  readonly state: State;
  readonly clock: Clock;
  readonly root: SessionRecord;
  /** Its parents, from the root down, and then itself. */
  readonly lineage: readonly SessionRecord[];
  /** By call id. A sub-agent shares its parent's ids, and so this map. */
  readonly flights: Map<string, Flight>;
  /** This session's own events, unmasked. It is for the core only. */
  readonly events = new Emitter<Event>();
  /** Run before the next stored event, so that a session in which nothing happens stores nothing. */
  readonly deferred: (() => void)[] = [];
  opener: Opener = {};
  log?: Log;
  readonly #shared: Shared;
  /** Makes call ids differ between sessions, so that they can serve as idempotency keys. */
  readonly #idPrefix: string;

  /** With a `parent` it is a sub-agent, which shares that session's principal, log and budget. */
  constructor(shared: Shared, name: string, parent?: SessionRecord) {
    this.#shared = shared;
    this.name = name;
    this.state = new State(shared.folds);
    this.clock = shared.clock;
    this.root = parent?.root ?? this;
    this.lineage = [...(parent?.lineage ?? []), this];
    this.flights = parent?.flights ?? new Map();
    this.#idPrefix = Math.floor(this.clock.random() * 2 ** 52).toString(36);
  }

  get principal(): Principal | undefined {
    return this.root.opener.principal ?? this.root.state.started?.principal;
  }

  get unattended(): boolean {
    return this.opener.unattended ?? this.root !== this;
  }

  get messages(): readonly Message[] {
    return this.state.history.messages;
  }

  get run(): Run | undefined {
    return this.state.run;
  }

  /** Records an event. Throws if it is an illegal move for its call. */
  emit(happening: Happening): void {
    const { root } = this;
    const { principal, owner } = root.opener;
    if (!root.state.started) root.#add({ type: "session_started", principal, owner });
    root.runDeferred();
    this.#add(happening);
  }

  runDeferred(): void {
    while (this.deferred.length > 0) for (const action of this.deferred.splice(0)) action();
  }

  /** Tells the listeners something that is not to be stored. */
  tell(happening: Happening): void {
    const stamp = { session: this.root.name, at: this.clock.now() };
    this.#publish(Object.assign({}, happening, stamp), false);
  }

  flush(signal?: AbortSignal): Promise<void> | undefined {
    return this.root.log?.flush(signal);
  }

  /** A text as it may leave the session. Masking comes first, since half a secret looks like none. */
  shown(text: string, most = Infinity): string {
    return cut(this.#shared.mask(text, this), most);
  }

  newCallId(): string {
    return `${this.root.#idPrefix}-${++this.root.state.lastCallNumber}`;
  }

  #add(happening: Happening): void {
    const { root } = this;
    const event = Object.assign({} as Stamp, happening);
    this.#shared.addFields(event, this);
    event.session = root.name;
    event.at = this.clock.now();
    event.seq = root.state.lastSeq + 1;
    this.state.apply(event, true);
    this.#publish(event, true);
  }

  #publish(event: Event, isStored: boolean): void {
    const { root } = this;
    const published = root === this ? event : { ...event, agent: this.name };
    if (root !== this && isStored) root.state.apply(published);
    root.log?.write(published);
    this.events.emit(event);
  }
}
