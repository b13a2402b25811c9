/**
 * Where a session's events leave the core: to the journal first, and then to the listeners. Both get
 * a masked and frozen copy, so neither can leak a secret or change what happened.
 */
import { Emitter } from "../kernel/emitter.ts";
import type { Event } from "../kernel/record/events.ts";
import type { Log, SessionRecord } from "../kernel/record/record.ts";
import type { JournalWriter } from "./journal.ts";
import { maskedCopy } from "./masked.ts";

export class Outlet implements Log {
  /** For listeners to this session alone. They get what the harness's listeners get. */
  readonly watchers = new Emitter<Event>();
  readonly #record: SessionRecord;
  readonly #listeners: Emitter<Event>;
  readonly #writer: JournalWriter | undefined;

  constructor(record: SessionRecord, listeners: Emitter<Event>, writer?: JournalWriter) {
    this.#record = record;
    this.#listeners = listeners;
    this.#writer = writer;
  }

  write(event: Event): void {
    const writer = event.seq === undefined ? undefined : this.#writer;
    const isHeard = this.#listeners.isHeard(event.type) || this.watchers.isHeard(event.type);
    if (!writer && !isHeard) return;
    // A picture's bytes are kept apart, as a secret is, so that they do not flood the log.
    const media = "media" in event && event.media?.map(({ mimeType }) => ({ mimeType, data: "" }));
    const mask = (text: string): string => this.#record.shown(text);
    const [shown, differs] = maskedCopy(media ? { ...event, media } : event, mask);
    writer?.write(shown, differs || media ? maskedCopy(event)[0] : undefined);
    this.#listeners.emit(shown);
    this.watchers.emit(shown);
  }

  flush(signal?: AbortSignal): Promise<void> | undefined {
    return this.#writer?.flush(signal);
  }
}
