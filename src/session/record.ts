/**
 * A session as the steps see it: who is asking, what has happened, and the way to say what happens
 * next. An event is applied to the state and then published, in that order and nowhere else.
 */

import { type Clock, systemClock } from "../kernel/clock.ts";
import type { Proposal, Proposer } from "../kernel/pipeline.ts";
import type { Principal } from "../kernel/tool.ts";
import { type Event, type Happening, isRecorded } from "./events.ts";
import { argumentText, type Message } from "./messages.ts";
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
  readonly publish?: (event: Event) => void;
  /** Resolves when all that was published is safely stored. */
  readonly flush?: () => Promise<void> | undefined;
}

export class SessionRecord implements SessionView {
  readonly name: string;
  readonly state = new State();
  readonly root: SessionRecord;
  readonly unattended: boolean;
  readonly clock: Clock;
  /** Calls being asked about, or approved in this process. Nobody else may decide them. */
  readonly deciding = new Set<string>();
  readonly #options: RecordOptions;
  /** Makes call ids differ between sessions, so that they can serve as idempotency keys. */
  readonly #idPrefix: string;

  constructor(options: RecordOptions = {}) {
    const { parent } = options;
    this.#options = options;
    this.name = options.name ?? "default";
    this.root = parent?.root ?? this;
    this.unattended = options.unattended ?? parent !== undefined;
    this.clock = options.clock ?? systemClock;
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
    const { parent, role = this.state.started?.role } = this.#options;
    return parent ? [...parent.roles, role] : [role];
  }

  /** Stamps the object that it is given, so pass a fresh one. */
  emit(happening: Happening): void {
    const { root } = this;
    if (!root.state.started && happening.type !== "session_started" && isRecorded(happening)) {
      root.emit({ type: "session_started", principal: this.principal, role: root.roles[0] });
    }
    const event = happening as Happening & { session: string; at: number };
    event.session = root.name;
    event.at = this.clock.now();
    this.state.apply(event);
    const published = root === this ? event : { ...event, agent: this.name };
    if (root !== this) root.state.apply(published);
    root.#options.publish?.(published);
  }

  async flush(): Promise<void> {
    await this.root.#options.flush?.();
  }

  newCallId(): string {
    return `${this.root.#idPrefix}-${++this.root.state.lastCallNumber}`;
  }

  propose(name: string, input?: unknown, by: Proposer = "user"): Proposal {
    return { id: this.newCallId(), name, arguments: argumentText(input), by, session: this };
  }
}
