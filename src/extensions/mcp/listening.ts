/** Notifications for the client that Bridle serves. A client of 2026-07-28 gets only those it asked for. */
import { onAbort } from "../../kernel/clock.ts";
import { fields } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { META, type Peer } from "./rpc.ts";

const SUBSCRIPTION = `${META}subscriptionId`;

export class Listening {
  isModern = false;
  readonly #peer: () => Peer;
  /** By the id of the request that opened it. */
  readonly #filters = new Map<unknown, JsonObject>();

  constructor(peer: () => Peer) {
    this.#peer = peer;
  }

  /** Answers `subscriptions/listen`, which stays open until `signal` fires. */
  listen(id: unknown, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const notifications = fields(params.notifications);
    const _meta = { [SUBSCRIPTION]: id };
    this.#filters.set(id, notifications);
    this.#peer().notify("notifications/subscriptions/acknowledged", { notifications, _meta });
    const ended = new Promise<JsonObject>((resolve) => onAbort(signal, () => resolve({ _meta })));
    return ended.finally(() => this.#filters.delete(id));
  }

  notify(method: string, params?: JsonObject): void {
    if (!this.isModern || method === "notifications/progress") {
      this.#peer().notify(method, params);
      return;
    }
    const [, kind, change] = method.split("/");
    for (const [id, filter] of this.#filters) {
      const isWanted =
        change === "updated"
          ? [filter.resourceSubscriptions].flat().includes(params?.uri)
          : filter[`${kind}ListChanged`];
      if (isWanted) this.#peer().notify(method, { ...params, _meta: { [SUBSCRIPTION]: id } });
    }
  }
}
