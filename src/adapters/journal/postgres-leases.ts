/** A lease is a row that names its holder until a time. It runs out if the holder dies. */
import { systemClock, within } from "../../kernel/clock.ts";
import type { Database } from "./postgres-database.ts";
import * as sql from "./postgres-sql.ts";

export interface Lease {
  /** The name of its row. */
  readonly session: string;
  /** New for each claim. */
  readonly holder: string;
  /** By this process's own clock, a time before which it cannot have run out. */
  safeUntil: number;
}

export class Leases {
  readonly ms: number;
  readonly #database: Database;
  readonly #held = new Set<Lease>();
  #isRenewing = false;

  constructor(database: Database, ms: number) {
    this.#database = database;
    this.ms = ms;
  }

  /** Renews it from now on. */
  keep(lease: Lease): void {
    this.#held.add(lease);
    if (!this.#isRenewing) this.#keepRenewing();
  }

  /** If the database does not hear this, the lease runs out. */
  async release(lease: Lease): Promise<void> {
    await this.#database.query(sql.RELEASE, lease.session, lease.holder).catch(() => {});
    this.#held.delete(lease);
  }

  #keepRenewing(): void {
    this.#isRenewing = this.#held.size > 0;
    if (!this.#isRenewing) return;
    const renew = (): void =>
      void this.#renew()
        .catch(() => {})
        .then(() => this.#keepRenewing());
    setTimeout(renew, this.ms / 4).unref?.();
  }

  /** One statement renews every lease. If it fails, STORE still keeps a second writer out. */
  async #renew(): Promise<void> {
    const leases = [...this.#held];
    if (leases.length === 0) return;
    const safeUntil = performance.now() + this.ms;
    const values = [
      leases.map(({ session }) => session),
      leases.map(({ holder }) => holder),
      this.ms,
    ];
    const note = (rows: readonly { holder?: unknown }[]): void => {
      const renewed = new Set(rows.map(({ holder }) => holder));
      for (const lease of leases) {
        if (renewed.has(lease.holder)) lease.safeUntil = Math.max(lease.safeUntil, safeUntil);
      }
    };
    const inTime = (renewing: Promise<void>) =>
      within(systemClock, this.ms / 4, undefined, renewing);
    const waited = await inTime(this.#database.query(sql.RENEW, ...values).then(note)).catch(
      () => "failed",
    );
    // The application's own queries may have taken every connection of the pool.
    if (typeof waited === "string")
      await inTime(this.#database.queryAside(sql.RENEW, ...values).then(note));
  }
}
