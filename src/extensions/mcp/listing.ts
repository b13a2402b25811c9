/**
 * Keeps one connection's list of tools fresh, without a request for each notice of a change. One
 * listing runs at a time, and all who need a newer one share the next.
 */

import { deadline, sleep } from "../../governance/waits.ts";
import type { Clock } from "../../kernel/clock.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { oneAtATime } from "../../platform/queue.ts";
import { items } from "../../schema/loose.ts";
import { canonical, type JsonObject } from "../../schema/values.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Connection } from "./connection.ts";

/** A server whose cursors go round in a circle must not keep us for ever. */
const MAX_PAGES = 100;
/** Between the listings that notices cause, so that a steady flood costs four a second. */
const PAUSE_MS = 250;
/** A call may be waiting for the listing, and the old list is better than no call. */
const REFRESH_MS = 10_000;

interface Owner {
  readonly clock: Clock;
  readonly tools: Catalogue;
  notice(text: string): void;
  onChange(): void;
}

export class Listing {
  readonly #connection: Connection;
  readonly #owner: Owner;
  /** An old answer must not overwrite a newer. */
  readonly #inTurn = oneAtATime();
  /** The refresh that has not started yet. */
  #next: Promise<void> | undefined;
  #staleAt = Infinity;
  #hasNotice = false;
  #isFollowing = false;

  constructor(connection: Connection, owner: Owner) {
    this.#connection = connection;
    this.#owner = owner;
  }

  /** Whether the server's `ttlMs` has passed, or the latest listing failed. */
  get isStale(): boolean {
    return this.#owner.clock.now() >= this.#staleAt;
  }

  first(): Promise<void> {
    return this.#inTurn(() => this.#list());
  }

  /** Resolves after a listing that started later than this call. Never rejects. */
  refresh(): Promise<void> {
    this.#next ??= this.#inTurn(async () => {
      this.#next = undefined;
      const { clock, tools, notice, onChange } = this.#owner;
      const before = canonical(tools.listed);
      const { signal, cancel } = deadline(clock, REFRESH_MS);
      try {
        await this.#list(signal);
      } catch (error) {
        this.#staleAt = -Infinity;
        const why = signal.aborted ? `no answer in ${REFRESH_MS / 1000} s` : messageOf(error);
        notice(`could not list its tools: ${why}`);
      }
      cancel();
      if (this.#isFollowing || canonical(tools.listed) !== before) onChange();
    });
    return this.#next;
  }

  /** Takes the server's notice of a change. A listing always starts after the last notice. */
  async changed(): Promise<void> {
    this.#hasNotice = true;
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    const { ended } = this.#connection;
    while (this.#hasNotice && !ended.aborted) {
      this.#hasNotice = false;
      await this.refresh();
      await sleep(this.#owner.clock, PAUSE_MS, ended);
    }
    this.#isFollowing = false;
  }

  async #list(signal?: AbortSignal): Promise<void> {
    const { clock, tools, notice } = this.#owner;
    const listed: JsonObject[] = [];
    let staleAt = Infinity;
    let cursor: unknown;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const page = await this.#connection.request("tools/list", { cursor }, signal);
      listed.push(...items(page.tools));
      if (typeof page.ttlMs === "number") staleAt = Math.min(staleAt, clock.now() + page.ttlMs);
      cursor = page.nextCursor;
      // An empty string is a cursor like any other.
      if (typeof cursor !== "string") break;
    }
    if (typeof cursor === "string") notice(`is listed only up to page ${MAX_PAGES}`);
    tools.update(listed);
    this.#staleAt = staleAt;
  }
}
