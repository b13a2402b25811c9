/**
 * Gives an attempt its deadline. A tool may ignore its signal, so the harness also stops waiting
 * when the time is up. Most tools never look at the signal, and making one costs as much as the
 * rest of a call. So it is made when it is first asked for. Lesson 8.
 */
import { type Clock, onAbort, TimeUp, type Waited, within } from "../clock.ts";
import { type Call, inputOf } from "./call.ts";

/** Long enough for a slow service, short enough that a person is still watching. */
const DEFAULT_TIMEOUT_MS = 30_000;

export function timeoutOf(call: Call): number {
  const ms: unknown = call.tool.timeoutFor?.(inputOf(call));
  if (ms instanceof Promise) ms.catch(() => {});
  if (typeof ms === "object" && ms) throw new Error("timeoutFor() must return a number at once");
  return (ms as number | undefined) ?? call.tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
}

export class Timeout {
  readonly ms: number;
  readonly #clock: Clock;
  readonly #outer: AbortSignal | undefined;
  #controller: AbortController | undefined;

  constructor(clock: Clock, ms = DEFAULT_TIMEOUT_MS, outer?: AbortSignal) {
    this.#clock = clock;
    this.ms = ms;
    this.#outer = outer;
  }

  /** Fires when `race` gives up on the work. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  async race<T>(start: () => Promise<T>): Promise<Waited<T>> {
    const unhook = this.#outer && onAbort(this.#outer, () => this.#abort());
    const waited = await within(this.#clock, this.ms, this.#outer, start());
    unhook?.();
    if (waited === "timeout") this.#abort(new TimeUp(this.ms));
    return waited;
  }

  #abort(reason?: TimeUp): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(reason);
  }
}
