/**
 * Finding the calls that wait must not mean reading every history. This follows a session's events,
 * and remembers where the few are that concern work which is still open.
 */
import type { Event } from "../kernel/record/events.ts";

/** `Place` is how a journal finds an event again, such as its number. */
export class OpenWork<Place> {
  /** By what they concern: a call's id, or one of the session's own matters. */
  readonly #places = new Map<string | symbol, [order: number, place: Place][]>();
  /** For a call that runs inside another, that one's id. */
  readonly #outer = new Map<string, string>();
  #count = 0;

  follow(event: Event, place: Place): void {
    const topic = this.#topicOf(event);
    if (topic === undefined) return;
    const isEnd =
      (event.type === "call_finished" && topic === event.callId) ||
      (event.type === "run_finished" && event.reason !== "awaiting_approval");
    const earlier = typeof topic === "string" ? this.#places.get(topic) : undefined;
    if (isEnd) this.#places.delete(topic);
    else if (event.type !== "run_finished")
      this.#places.set(topic, [...(earlier ?? []), [this.#count++, place]]);
    if (event.type === "call_finished") this.#outer.delete(event.callId);
  }

  get isSettled(): boolean {
    return [...this.#places.keys()].every((topic) => topic === START || topic === OWNER);
  }

  /** In order. Folding the events at these places gives the open calls, the run and the principal. */
  get places(): Place[] {
    return [...this.#places.values()]
      .flat()
      .sort(([a], [b]) => a - b)
      .map(([, place]) => place);
  }

  #topicOf(event: Event): string | symbol | undefined {
    if (event.type === "call_proposed") {
      const { callId, parent = "" } = event;
      if (this.#places.has(parent)) this.#outer.set(callId, parent);
      return this.#outer.get(callId) ?? callId;
    }
    if (!("callId" in event)) return event.agent === undefined ? TOPICS[event.type] : undefined;
    const id = this.#outer.get(event.callId) ?? event.callId;
    return this.#places.has(id) ? id : undefined;
  }
}

const [START, OWNER, RUN] = [Symbol(), Symbol(), Symbol()];
const TOPICS: Partial<Record<Event["type"], symbol>> = {
  session_started: START,
  principal_changed: OWNER,
  run_started: RUN,
  run_finished: RUN,
};
