/**
 * Tells whoever is interested what happened, so that the kernel need not know about screens or
 * logs. If a listener throws, the run goes on and the other listeners are still called. Lesson 2.
 */

type Listener<E> = (event: E) => unknown;
export type OfType<E, Type> = Type extends "*" ? E : Extract<E, { type: Type }>;

export class Emitter<E extends { readonly type: string }> {
  /** Replaced and never changed, so that a listener may unsubscribe while it is being called. */
  #subscriptions: readonly { type: string; listener: Listener<E> }[] = [];

  /** Listens to one type of event, or with "*" to all. Returns a function that unsubscribes. */
  on<Type extends E["type"] | "*">(type: Type, listener: Listener<OfType<E, Type>>): () => void {
    const subscription = { type, listener: listener as Listener<E> };
    this.#subscriptions = [...this.#subscriptions, subscription];
    return () => {
      this.#subscriptions = this.#subscriptions.filter((other) => other !== subscription);
    };
  }

  emit(event: E): void {
    for (const { type, listener } of this.#subscriptions) {
      if (type !== "*" && type !== event.type) continue;
      try {
        const result = listener(event);
        // Left unhandled, an async listener's rejection would end the process.
        if (result instanceof Promise) result.catch(() => {});
      } catch {
        // A listener's error must not reach the code that emitted the event.
      }
    }
  }

  isHeard(type: E["type"]): boolean {
    return this.#subscriptions.some((each) => each.type === "*" || each.type === type);
  }
}
