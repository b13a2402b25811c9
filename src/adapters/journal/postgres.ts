/**
 * Keeps sessions in PostgreSQL, for many instances. A holder has a lease, which runs out if it dies.
 * A holder that was only paused may wake after that, so each write also names its holder, and the
 * database refuses it if the session has a new one.
 */
import { codedError } from "../../governance/errors.ts";
import type { SharedSlots } from "../../governance/limits/index.ts";
import type { Event } from "../../kernel/record/events.ts";
import { fields, jsonIn } from "../../schema/loose.ts";
import type { Journal, StoredSession } from "../../session/journal.ts";
import { OpenWork } from "../../session/open-work.ts";
import { Database, type Pool, type Row } from "./postgres-database.ts";
import { type Lease, Leases } from "./postgres-leases.ts";
import * as sql from "./postgres-sql.ts";

interface Claim extends Lease {
  /** The events that the database has not confirmed. The last has the number `lastSeq`. */
  readonly unsent: { event: Event; exact?: Event }[];
  readonly work: OpenWork<number>;
  lastSeq: number;
  timer?: ReturnType<typeof setTimeout>;
  sending?: Promise<void>;
  closing?: Promise<void>;
}

type Range = [session: unknown, first: number, last: number];

/** A dead holder's sessions are busy for this long. A live one renews four times as often. */
const LEASE_MS = 15_000;
/** Events wait this long for a `sync` to carry them, so that a result is stored during a slow turn. */
const LINGER_MS = 50;
/** How many sessions `unsettled` holds in memory at a time. */
const PAGE = 100;
/** A NUL or half of a surrogate pair cannot be stored, and an index limits a key's length. */
const NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

export function postgresJournal(pool: Pool, { leaseMs = LEASE_MS } = {}): Journal {
  if (typeof pool?.query !== "function") throw new Error("postgresJournal needs a pg.Pool.");
  if (!(leaseMs > 0 && leaseMs < 2 ** 31)) throw new Error("leaseMs must be a time above 0 ms.");
  const database = new Database(pool);
  const leases = new Leases(database, leaseMs);
  const claims = new Map<string, Claim>();

  /** One batch at a time. A batch that fails stays in `unsent`, and goes with the next. */
  function send(claim: Claim): Promise<void> {
    const store = (): Promise<void> => storeBatch(database, claim, leaseMs);
    clearTimeout(claim.timer);
    claim.timer = undefined;
    claim.sending = claim.sending?.then(store, store) ?? store();
    return claim.sending;
  }

  async function release(claim: Claim): Promise<void> {
    await leases.release(claim);
    claims.delete(claim.session);
  }

  function claimOf(session: string): Claim {
    const claim = claims.get(session);
    if (!claim) throw new Error(`the session "${session}" is not open`);
    return claim;
  }

  const slots: SharedSlots = { takeSlot: (tool, most) => takeSlot(database, leases, tool, most) };
  return {
    ...slots,
    async open(session) {
      if (!NAME.test(session)) {
        const rule = "Use 1 to 200 whole characters, and no control character.";
        throw new Error(`${JSON.stringify(session)} cannot be the name of a session. ${rule}`);
      }
      await claims.get(session)?.closing?.catch(() => {});
      if (claims.has(session)) throw busy(session, "is in use in this process. Try again later");
      const holder = crypto.randomUUID();
      const work = new OpenWork<number>();
      const claim: Claim = { session, holder, safeUntil: 0, unsent: [], work, lastSeq: 0 };
      claims.set(session, claim);
      leases.keep(claim);
      try {
        const [row] = await database.query(sql.CLAIM, session, holder, leaseMs);
        if (!row) throw busy(session, "is in use by another process. Try again later");
        const rows = row.last_seq === 0 ? [] : await database.query(sql.READ, session);
        const events = rows.map(eventIn);
        for (const event of events) work.follow(event, ++claim.lastSeq);
        return events;
      } catch (error) {
        // The claim may have been stored, and only its answer lost.
        await release(claim);
        throw error;
      }
    },
    append(session, event, exact) {
      const claim = claimOf(session);
      if (event.seq !== undefined && event.seq <= claim.lastSeq) return;
      const next = claim.lastSeq + 1;
      if (event.seq !== next) throw new Error(`the next event of "${session}" needs seq ${next}`);
      claim.unsent.push({ event, exact });
      claim.work.follow(exact ?? event, ++claim.lastSeq);
      claim.timer ??= setTimeout(() => send(claim).catch(() => {}), LINGER_MS);
    },
    sync: (session) => send(claimOf(session)),
    async close(session) {
      const claim = claims.get(session);
      if (claim) claim.closing ??= send(claim).finally(() => release(claim));
      await claim?.closing;
    },
    unsettled: () => unsettledIn(database),
  };
}

/** The last event of a batch also lists the events that concern open work, for `unsettled` to read. */
async function storeBatch(database: Database, claim: Claim, leaseMs: number): Promise<void> {
  const { session, holder, unsent, lastSeq, work } = claim;
  const count = unsent.length;
  if (count === 0) return;
  const openWork = work.isSettled ? undefined : work.places;
  const textOf = (event: Event | undefined, index: number): string | undefined =>
    event && database.json(index === count - 1 ? { ...event, openWork } : event);
  const texts = (["event", "exact"] as const).map((kind) =>
    unsent.map((each, index) => textOf(each[kind], index)),
  );
  const values = [
    session,
    holder,
    lastSeq - count + 1,
    lastSeq,
    !work.isSettled,
    ...texts,
    leaseMs,
  ];
  const [held] = await database.query(sql.STORE, ...values);
  if (!held) throw busy(session, "is no longer held here. Close it, and open it again");
  unsent.splice(0, count);
}

async function* unsettledIn(database: Database): AsyncGenerator<StoredSession> {
  let page = await database.query(sql.UNSETTLED, "", PAGE);
  while (page.length > 0) {
    const wanted = page.map(rangesFor);
    const columns = [0, 1, 2].map((column) => wanted.flat().map((range) => range[column]));
    const rows = await database.query(sql.READ_SOME, ...columns);
    for (const [index, { session, held }] of page.entries()) {
      const own = rows.filter((row) => row.session === session);
      // For a damaged session, it is reading the events that throws.
      const events = { [Symbol.iterator]: () => eventsIn(own, wanted[index] ?? []).values() };
      yield { session: String(session), events, isHeld: held === true };
    }
    page = await database.query(sql.UNSETTLED, page.at(-1)?.session, PAGE);
  }
}

/** A session that an earlier release wrote last has no list, so all of it is read. */
function rangesFor({ session, event, last_seq }: Row): Range[] {
  const { openWork } = fields(jsonIn(String(event)));
  const last = Number(last_seq);
  const isStored = (seq: number): boolean => Number.isInteger(seq) && seq >= 1 && seq <= last;
  if (!Array.isArray(openWork) || !openWork.every(isStored)) return [[session, 1, last]];
  return openWork.map((seq) => [session, seq, seq]);
}

function eventsIn(rows: readonly Row[], ranges: readonly Range[]): Event[] {
  const count = ranges.reduce((sum, [, first, last]) => sum + last - first + 1, 0);
  if (rows.length < count) throw new Error("a row of bridle_events is missing");
  return rows.map(eventIn);
}

async function takeSlot(
  database: Database,
  leases: Leases,
  tool: string,
  most: number,
): ReturnType<SharedSlots["takeSlot"]> {
  const [holder, safeUntil] = [crypto.randomUUID(), performance.now() + leases.ms];
  // No session's name can hold a line break, so these rows need no table of their own.
  const [row] = await database.query(sql.CLAIM_SLOT, `slot\n${tool}\n`, holder, leases.ms, most);
  if (!row) return undefined;
  const lease = { session: String(row.session), holder, safeUntil };
  // Behind a busy pool the answer may come so late that the lease could end before it is renewed.
  if (safeUntil - performance.now() < leases.ms / 2) {
    await leases.release(lease);
    return undefined;
  }
  leases.keep(lease);
  return {
    isHeld: () => performance.now() < lease.safeUntil,
    release: () => leases.release(lease),
  };
}

function eventIn(row: Row): Event {
  const { openWork: _, ...event } = JSON.parse(String(row.event));
  if (typeof event.type !== "string") throw new Error("a row of bridle_events holds no event");
  return event;
}

function busy(session: string, problem: string): Error {
  return codedError("session_busy", `The session "${session}" ${problem}.`);
}
