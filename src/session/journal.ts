/**
 * Where a session's events are kept: an interface that a file or a database can fill, and the
 * writer that hands events to it in order. A listener may fail unnoticed. The journal may not.
 */
import { type Clock, untilSoonAfter, within } from "../kernel/clock.ts";
import type { Event } from "../kernel/record/events.ts";
import type { Eventually } from "../kernel/tool.ts";
import { canonical } from "../schema/values.ts";

export interface Journal {
  /** Claims the session for this writer, and returns its past events with their exact values. */
  open(session: string): Eventually<Iterable<Event>>;
  /**
   * Stores an event, whole or not at all. If secrets or pictures were taken out of it, `exact` is the
   * original: keep that where readers of the log do not see it, and return it from `open`. After a failure
   * the same event is sent again. It does no harm to store it twice.
   */
  append(session: string, event: Event, exact?: Event): Eventually<void>;
  /** Makes what was appended survive a power cut, if `append` does not. */
  sync?(session: string): Eventually<void>;
  close?(session: string): Eventually<void>;
  /**
   * Reads, without claiming them, the sessions that have an open call or an unfinished run. It may
   * list others too. `harness.pending()` and `harness.unfinished()` need it.
   */
  unsettled?(): Iterable<StoredSession> | AsyncIterable<StoredSession>;
}

/** For Bridle's file journal, whose writes block the thread. It is no part of the public type. */
export interface Paced {
  /** A session waits for this before its first action. */
  turnToStart?(): Promise<void>;
}

export interface StoredSession {
  readonly session: string;
  /** With their exact values. Those that concern no open work may be left out. */
  readonly events: Iterable<Event>;
  /** Whether a live process has it open. */
  readonly isHeld: boolean;
}

/** A journal that has not answered in this time counts as down. */
const JOURNAL_MS = 30_000;

export class JournalWriter {
  readonly #journal: Journal;
  readonly #session: string;
  readonly #clock: Clock;
  /** An event that could not be written stays here, so that the journal never has a gap. */
  readonly #backlog: [event: Event, exact?: Event][] = [];
  #writing: Promise<void> | undefined;
  #failure: unknown;

  constructor(journal: Journal, session: string, clock: Clock) {
    this.#journal = journal;
    this.#session = session;
    this.#clock = clock;
  }

  /** The past events, each once. With a synchronous journal this is synchronous. */
  open(): Eventually<Iterable<Event>> {
    const past = this.#journal.open(this.#session);
    if (!("then" in past)) return withoutRepeats(past);
    return this.#inTime(past).then(withoutRepeats, (error) => {
      // If it does open after the timeout, nobody else is left to release it.
      past.then(() => this.#journal.close?.(this.#session)).catch(() => {});
      throw error;
    });
  }

  /** Never throws. A failure comes out of the next `flush`. */
  write(event: Event, exact?: Event): void {
    this.#backlog.push([event, exact]);
    this.#drain();
  }

  /** Rejects unless everything written so far is safely stored. */
  async flush(signal?: AbortSignal): Promise<void> {
    const waited = await untilSoonAfter(this.#clock, signal, this.#inTime(this.#store()));
    if (waited === "aborted") throw new Error("it had not answered when the wait was stopped");
  }

  /** Releases the journal. What is not stored by now is dropped. */
  async close(): Promise<void> {
    this.#backlog.length = 0;
    await this.#inTime(this.#journal.close?.(this.#session));
  }

  async #store(): Promise<void> {
    this.#drain();
    while (this.#writing) await this.#writing;
    if (this.#backlog.length > 0) throw this.#failure;
    await this.#journal.sync?.(this.#session);
  }

  async #inTime<T>(work: Eventually<T>): Promise<T> {
    const waited = await within(this.#clock, JOURNAL_MS, undefined, work);
    if (typeof waited !== "string") return waited.value;
    throw new Error(`the journal did not answer in ${JOURNAL_MS / 1000} s`);
  }

  /** With a synchronous journal this is synchronous: an event is stored before anyone hears it. */
  #drain(): void {
    try {
      for (let [entry] = this.#backlog; entry && !this.#writing; [entry] = this.#backlog) {
        const pending = this.#journal.append(this.#session, ...entry);
        if (pending) this.#writing = this.#awaitAppend(pending);
        else this.#backlog.shift();
      }
    } catch (error) {
      this.#failure = error;
    }
  }

  async #awaitAppend(pending: Promise<void>): Promise<void> {
    try {
      await pending;
    } catch (error) {
      this.#failure = error;
      return;
    } finally {
      this.#writing = undefined;
    }
    this.#backlog.shift();
    this.#drain();
  }
}

/** An append whose acknowledgement was lost is sent again, so a journal may hold an event twice. */
export function* withoutRepeats(events: Iterable<Event>): Generator<Event> {
  // A number for each `seq`, since the events themselves may not fit in memory.
  const marks: number[] = [];
  let last: Event | undefined;
  for (const event of events) {
    const { seq } = event;
    const mark = markOf(event);
    const isRepeat = last && last.seq === seq ? isTwin(last, event) : marks[seq ?? 0] === mark;
    if (seq) marks[seq] = mark;
    last = event;
    if (!isRepeat) yield event;
  }
}

function isTwin(last: Event, event: Event): boolean {
  // Events of the first release have no `seq`, and two equal notes in a row can be real.
  if (event.seq === undefined && event.type === "note_added") return false;
  return last.type === event.type && canonical(last) === canonical(event);
}

/** Tells a late repeat from another writer's event that has the same `seq`. */
function markOf(event: Event): number {
  const text = `${event.type} ${event.at} ${"callId" in event && event.callId}`;
  let mark = 0;
  for (let index = 0; index < text.length; index++) {
    mark = (Math.imul(mark, 31) + text.charCodeAt(index)) | 0;
  }
  return mark;
}
