/**
 * Keeps sessions in PostgreSQL, for many instances. A holder has a lease, which runs out if it dies.
 * A holder that was only paused may wake after that, so each write also names its holder, and the
 * database refuses it if the session has a new one.
 */
import { codedError } from "../../governance/errors.ts";
import type { Event } from "../../kernel/record/events.ts";
import type { Journal } from "../../session/journal.ts";
import * as sql from "./postgres-sql.ts";

/** The part of a `pg.Pool` that is used. */
interface Pool {
  query(text: string, values?: unknown[]): Promise<{ rows: Record<string, unknown>[] }>;
}

interface Claim {
  readonly session: string;
  /** New at each `open`. */
  readonly holder: string;
  /** The events that the database has not confirmed. The last has the number `lastSeq`. */
  readonly unsent: { event: string; exact?: string }[];
  /** The ids of the open calls, and RUN while a run is open. */
  readonly work: Set<string | typeof RUN>;
  lastSeq: number;
  timer?: ReturnType<typeof setTimeout>;
  sending?: Promise<void>;
  closing?: Promise<void>;
}

/** A dead holder's sessions are busy for this long. A live one renews three times as often. */
const LEASE_MS = 15_000;
/** Events wait this long for a `sync` to carry them, so that a result is stored during a slow turn. */
const LINGER_MS = 50;
/** How many sessions `unsettled` holds in memory at a time. */
const PAGE = 100;
/** A NUL or half of a surrogate pair cannot be stored, and an index limits a key's length. */
const NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;
const RUN = Symbol("run");

export function postgresJournal(pool: Pool, { leaseMs = LEASE_MS } = {}): Journal {
  if (typeof pool?.query !== "function") throw new Error("postgresJournal needs a pg.Pool.");
  if (!(leaseMs > 0 && leaseMs < 2 ** 31)) throw new Error("leaseMs must be a time above 0 ms.");
  const claims = new Map<string, Claim>();
  let creating: Promise<unknown> | undefined;
  let isRenewing = false;

  async function query(text: string, ...values: unknown[]): Promise<Record<string, unknown>[]> {
    creating ??= pool.query(sql.CREATE).catch((error) => {
      creating = undefined;
      throw error;
    });
    await creating;
    return (await pool.query(text, values)).rows;
  }

  /** One statement renews every lease. If it fails, STORE still keeps a second writer out. */
  function keepRenewing(): void {
    isRenewing = claims.size > 0;
    if (!isRenewing) return;
    const renew = (): void => {
      const holders = [...claims.values()].map(({ holder }) => holder);
      const renewing = holders.length > 0 && query(sql.RENEW, [...claims.keys()], holders, leaseMs);
      Promise.allSettled([renewing]).then(keepRenewing);
    };
    setTimeout(renew, leaseMs / 3).unref?.();
  }

  /** One batch at a time. A batch that fails stays in `unsent`, and goes with the next. */
  function send(claim: Claim): Promise<void> {
    const store = async (): Promise<void> => {
      const { session, holder, unsent, lastSeq, work } = claim;
      if (unsent.length === 0) return;
      const [events, exact] = [unsent.map(({ event }) => event), unsent.map(({ exact }) => exact)];
      const range = [lastSeq - events.length + 1, lastSeq];
      const [held] = await query(
        sql.STORE,
        session,
        holder,
        ...range,
        work.size > 0,
        events,
        exact,
      );
      if (!held) throw busy(session, "is no longer held here. Close it, and open it again");
      unsent.splice(0, events.length);
    };
    clearTimeout(claim.timer);
    claim.timer = undefined;
    claim.sending = claim.sending?.then(store, store) ?? store();
    return claim.sending;
  }

  /** If the database does not hear this, the lease runs out. */
  async function release({ session, holder }: Claim): Promise<void> {
    await query(sql.RELEASE, session, holder).catch(() => {});
    claims.delete(session);
  }

  function claimOf(session: string): Claim {
    const claim = claims.get(session);
    if (!claim) throw new Error(`the session "${session}" is not open`);
    return claim;
  }

  return {
    async open(session) {
      if (!NAME.test(session)) {
        const rule = "Use 1 to 200 whole characters, and no control character.";
        throw new Error(`${JSON.stringify(session)} cannot be the name of a session. ${rule}`);
      }
      await claims.get(session)?.closing?.catch(() => {});
      if (claims.has(session)) throw busy(session, "is in use in this process. Try again later");
      const holder = crypto.randomUUID();
      const claim: Claim = { session, holder, unsent: [], work: new Set(), lastSeq: 0 };
      claims.set(session, claim);
      if (!isRenewing) keepRenewing();
      try {
        const [row] = await query(sql.CLAIM, session, holder, leaseMs);
        if (!row) throw busy(session, "is in use by another process. Try again later");
        const events = row.last_seq === 0 ? [] : (await query(sql.READ, session)).map(eventIn);
        for (const event of events) follow(claim, event);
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
      claim.unsent.push({ event: JSON.stringify(event), exact: exact && JSON.stringify(exact) });
      follow(claim, exact ?? event);
      claim.timer ??= setTimeout(() => send(claim).catch(() => {}), LINGER_MS);
    },
    sync: (session) => send(claimOf(session)),
    async close(session) {
      const claim = claims.get(session);
      if (claim) claim.closing ??= send(claim).finally(() => release(claim));
      await claim?.closing;
    },
    async *unsettled() {
      let rows = await query(sql.UNSETTLED, "", PAGE);
      while (rows.length > 0) {
        let events: Event[] = [];
        for (const [index, row] of rows.entries()) {
          events.push(eventIn(row));
          if (rows[index + 1]?.session === row.session) continue;
          yield { session: String(row.session), events, isHeld: row.held === true };
          events = [];
        }
        rows = await query(sql.UNSETTLED, rows.at(-1)?.session, PAGE);
      }
    },
  };
}

/** Tracks whether the session has open work. That is stored, so `unsettled` need not read the rest. */
function follow(claim: Claim, event: Event): void {
  const { work } = claim;
  claim.lastSeq++;
  if (event.type === "call_proposed") work.add(event.callId);
  if (event.type === "call_finished") work.delete(event.callId);
  if (event.agent !== undefined) return;
  if (event.type === "run_started") work.add(RUN);
  if (event.type === "run_finished" && event.reason !== "awaiting_approval") work.delete(RUN);
}

function eventIn(row: Record<string, unknown>): Event {
  return JSON.parse(String(row.event));
}

function busy(session: string, problem: string): Error {
  return codedError("session_busy", `The session "${session}" ${problem}.`);
}
