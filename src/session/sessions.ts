/**
 * The open sessions of a harness, by name. One name is open once at a time, because two would write
 * the same journal from different states.
 */
import { systemClock } from "../kernel/clock.ts";
import { checkWords } from "../kernel/declarations.ts";
import type { Emitter } from "../kernel/emitter.ts";
import type { Kernel } from "../kernel/part.ts";
import type { Event } from "../kernel/record/events.ts";
import type { Opener, SessionRecord } from "../kernel/record/record.ts";
import { withValues } from "../schema/values.ts";
import type { Journal } from "./journal.ts";
import { maskedCopy } from "./masked.ts";
import { OpenSession, type Surroundings } from "./open-session.ts";
import { unknownOptions } from "./options.ts";
import { checkOwner, identityOf, updateOwner } from "./owner.ts";
import { type Session, sessionFor } from "./session.ts";

export interface SessionOptions extends Omit<Opener, "principal" | "owner"> {
  /** `undefined` is a caller who is not logged in. Leave the key out to open it as the application. */
  readonly principal?: object | undefined;
  /** If it is given, it alone says whose session this is, and the principal's facts may change. */
  readonly owner?: string | undefined;
  /** The name of an open session, to make this one its sub-agent. */
  readonly parent?: string;
}

type Options = Opener & Pick<SessionOptions, "parent">;

interface Entry {
  readonly open: OpenSession;
  /** What everyone gets, once the journal has been read and someone has been let in. */
  admitted?: Session;
  /** Until then each opener has a `Session` of its own, so that a stranger fails alone. */
  readonly applicants: Map<string, Session>;
}

export class Sessions {
  readonly journal: Journal | undefined;
  readonly #kernel: Kernel;
  readonly #surroundings: Surroundings;
  readonly #entries = new Map<string, Entry>();
  #isFirst = true;

  constructor(kernel: Kernel, listeners: Emitter<Event>) {
    const { journal } = kernel.options;
    const forget = (open: OpenSession): void => {
      const { name } = open.record;
      if (this.#entries.get(name)?.open === open) this.#entries.delete(name);
    };
    this.journal = journal;
    this.#kernel = kernel;
    this.#surroundings = { kernel, listeners, journal, forget };
  }

  /** Throws if the role is unknown, the journal will not open, or the session is someone else's. */
  open(name: string, given: SessionOptions): Session {
    const first = this.#isFirst ? this.#kernel.all("notices").flatMap((notices) => notices()) : [];
    this.#isFirst = false;
    for (const text of [...first, ...this.#checkOptions(given)]) this.notify(name, text);
    // Tools get the principal, and must not be able to change who is asking.
    const { principal } = given;
    const options = {
      ...given,
      ...(principal && { principal: maskedCopy(principal)[0] }),
    } as Options;
    const known = this.#entries.get(name);
    if (known?.admitted) checkOwner(known.open.record, options);
    if (known) this.#checkAgreement(known.open, options);
    if (known?.admitted) updateOwner(known.open.record, options);
    const entry = known ?? this.#create(name, options);
    return entry.admitted ?? this.#apply(entry, options);
  }

  /** A session that is never opened, to ask what one with these options could do. */
  scratch(opener: Opener): SessionRecord {
    this.#checkOptions(withValues(opener));
    const record = this.#kernel.open("");
    record.opener = opener;
    for (const opens of this.#kernel.all("opens")) opens(record, opener);
    return record;
  }

  /** The open sessions whose journal has been read, by name. */
  loaded(): Map<string, SessionRecord> {
    const entries = [...this.#entries].filter(([, { open }]) => open.isLoaded);
    return new Map(entries.map(([name, { open }]) => [name, open.record]));
  }

  notify(session: string, text: string): void {
    const { clock = systemClock } = this.#kernel.options;
    this.#surroundings.listeners.emit({ type: "notice", text, session, at: clock.now() });
  }

  /** Closes every session, even if one of them fails to. Then rejects with the first error. */
  async closeAll(): Promise<void> {
    const closing: Promise<void>[] = [];
    while (this.#entries.size > 0) {
      for (const { open } of this.#entries.values()) closing.push(open.close());
      await Promise.allSettled(closing);
    }
    await Promise.all(closing);
  }

  /** Throws for the option of a part that is missing. Returns a notice for any other unknown one. */
  #checkOptions(options: object): string[] {
    const declared = this.#kernel.parts.flatMap(({ declares }) => declares?.opener ?? []);
    const known = ["principal", "owner", "unattended", "parent", ...declared];
    checkWords(this.#kernel, "session()", Object.keys(withValues(options)), known);
    return unknownOptions("session", options, known);
  }

  #checkAgreement({ record, parent }: OpenSession, options: Options): void {
    const { name, unattended } = record;
    for (const opens of this.#kernel.all("opens")) opens(record, options);
    if (options.parent !== undefined && options.parent !== parent?.record.name) {
      throw new Error(`The session "${name}" is open under another parent. Close it first.`);
    }
    if ((options.unattended ?? unattended) !== unattended) {
      this.notify(name, `The session "${name}" is already open, so "unattended" is ignored.`);
    }
  }

  #create(name: string, options: Options): Entry {
    const parent = options.parent === undefined ? undefined : this.#entries.get(options.parent);
    if (options.parent !== undefined && !parent) {
      throw new Error(`No session named "${options.parent}" is open, so it cannot be a parent.`);
    }
    const open = new OpenSession(this.#surroundings, name, options, parent?.open);
    const entry = { open, applicants: new Map() };
    this.#entries.set(name, entry);
    return entry;
  }

  /** Whose session it is can be known only when its journal has been read. */
  #apply(entry: Entry, options: Options): Session {
    const { open, applicants } = entry;
    const identity = identityOf(options);
    const earlier = applicants.get(identity);
    if (earlier) return earlier;

    function admit(): void {
      applicants.delete(identity);
      try {
        if (open.root.refusal) throw open.root.refusal;
        checkOwner(open.record, options);
      } catch (error) {
        if (!entry.admitted && applicants.size === 0) open.abandon(error);
        throw error;
      }
      // The first who is let in says who is asking. A stranger may have come before.
      if (!entry.admitted) open.record.opener = options;
      updateOwner(open.record, options);
      entry.admitted ??= session;
    }
    const session = sessionFor(open, open.isLoaded ? undefined : open.ready.then(admit));
    if (open.isLoaded) admit();
    else applicants.set(identity, session);
    return session;
  }
}
