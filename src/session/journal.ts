/**
 * Where a session's events are kept, as an interface that a file or a database can fill, and the
 * writer that hands them over in order. A listener may fail unnoticed; the journal may not.
 */

import type { Eventually } from "../kernel/tool.ts";
import type { Event } from "./events.ts";

export interface Journal {
  /** Claims the session for this writer, and returns its past events with their exact values. */
  open(session: string): Eventually<Iterable<Event>>;
  /**
   * Stores an event, whole or not at all. If secrets were masked in it, `exact` is the original:
   * keep that where readers of the log do not see it, and return it from `open`.
   */
  append(session: string, event: Event, exact?: Event): Eventually<void>;
  /** Makes what was appended survive a power cut, if `append` does not. */
  sync?(session: string): Eventually<void>;
  close?(session: string): Eventually<void>;
}

export class JournalWriter {
  readonly #journal: Journal;
  readonly #session: string;
  /** An event that could not be written stays here, so that the journal never has a gap. */
  readonly #backlog: [event: Event, exact?: Event][] = [];
  #writing: Promise<void> | undefined;
  #failure: unknown;

  constructor(journal: Journal, session: string) {
    this.#journal = journal;
    this.#session = session;
  }

  /** Never throws. A failure comes out of the next `flush`. */
  write(event: Event, exact?: Event): void {
    this.#backlog.push([event, exact]);
    this.#drain();
  }

  /** Rejects unless everything written so far is safely stored. */
  async flush(): Promise<void> {
    this.#drain();
    while (this.#writing) await this.#writing;
    if (this.#backlog.length > 0) throw this.#failure;
    await this.#journal.sync?.(this.#session);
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
