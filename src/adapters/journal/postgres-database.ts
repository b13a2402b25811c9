/** Sends the journal's statements: creates the tables, retries what may be retried, and explains errors. */
import { backoff, sleep } from "../../governance/waits.ts";
import { systemClock } from "../../kernel/clock.ts";
import { messageOf } from "../../kernel/outcome.ts";
import * as sql from "./postgres-sql.ts";

export type Row = Record<string, unknown>;

/** The part of a `pg.Pool` that is used. */
export interface Pool {
  query(text: string, values?: unknown[]): Promise<{ rows: Row[] }>;
}

/** A `pg.Pool` also says how to make a connection of one's own. */
interface Connector {
  readonly options?: unknown;
  readonly Client?: new (
    options: unknown,
  ) => Pool & {
    connect(): Promise<unknown>;
    end(): Promise<unknown>;
    on(event: "error", listener: () => void): unknown;
  };
}

/** A serialization failure and a deadlock. The statement has had no effect, and may be sent again. */
const MAY_RETRY = ["40001", "40P01"];
const RETRY = { times: 20, firstMs: 5, longestMs: 500 };

const CAUSES: Readonly<Record<string, string>> = {
  "42501":
    "The database role lacks a privilege. It needs SELECT, INSERT and UPDATE on bridle_sessions, and SELECT and INSERT on bridle_events. To make those tables, it also needs CREATE on the schema",
  "3F000": "The database role needs USAGE on a schema of its search_path that exists",
  "22P05": "The database is not UTF-8, and cannot hold every text. Use one with ENCODING 'UTF8'",
};

export class Database {
  readonly #pool: Pool & Connector;
  #ready: Promise<unknown> | undefined;
  #surroundings: Row = {};

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  async query(text: string, ...values: unknown[]): Promise<Row[]> {
    this.#ready ??= this.#prepare().catch((error) => {
      this.#ready = undefined;
      throw error;
    });
    await this.#ready;
    return send(this.#pool, text, values);
  }

  /** Sends one statement past a pool whose connections are all taken. Does nothing if it cannot connect. */
  async queryAside(text: string, ...values: unknown[]): Promise<Row[]> {
    const { Client, options } = this.#pool;
    if (!Client) return [];
    const client = new Client(options);
    client.on("error", () => {});
    try {
      await client.connect();
      await client.query(sql.ADOPT, [this.#surroundings.path, this.#surroundings.role]);
      return await send(client, text, values);
    } finally {
      await client.end();
    }
  }

  /** JSON that this database can hold. Tables that were made in another encoding get escapes. */
  json(value: unknown): string {
    const text = JSON.stringify(value);
    if ((this.#surroundings.encoding ?? "UTF8") === "UTF8") return text;
    return text.replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  }

  async #prepare(): Promise<void> {
    await send(this.#pool, sql.CREATE);
    [this.#surroundings = {}] = await send(this.#pool, sql.SURROUNDINGS);
  }
}

async function send(pool: Pool, text: string, values?: unknown[]): Promise<Row[]> {
  for (let attempt = 0; ; attempt++) {
    try {
      return (await pool.query(text, values)).rows;
    } catch (error) {
      const code = String((error as { code?: unknown } | undefined)?.code);
      if (CAUSES[code])
        throw Object.assign(new Error(`${CAUSES[code]} (${messageOf(error)}).`), { code });
      if (!MAY_RETRY.includes(code) || attempt === RETRY.times) throw error;
      await sleep(systemClock, backoff(systemClock, attempt, RETRY.firstMs, RETRY.longestMs));
    }
  }
}
