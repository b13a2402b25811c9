/**
 * Stops calling something that keeps failing, then lets one probe at a time find out whether it
 * has recovered. It knows nothing of what it guards, so tools and models share it.
 *
 *   closed ── 3 failures ──▶ open ── 60 s ──▶ half-open ── 3 successes ──▶ closed
 *                             ▲── one failure ──┘
 *
 * Lesson 9.
 */
import type { Clock } from "./clock.ts";

export interface BreakerOptions {
  readonly failures?: number;
  readonly cooldownMs?: number;
  readonly successes?: number;
}

/** `neither` is for an attempt that shows nothing about health, such as one that was interrupted. */
export type Health = "success" | "failure" | "neither";

type State =
  | { readonly name: "closed"; failures: number }
  | { readonly name: "open"; until: number }
  | { readonly name: "half-open"; successes: number; probing: boolean };

export const FAILURES = 3;

export class Breaker {
  readonly #clock: Clock;
  readonly #limits: Required<BreakerOptions>;
  #state: State = { name: "closed", failures: 0 };

  constructor(clock: Clock, options: BreakerOptions = {}) {
    const { failures = FAILURES, cooldownMs = 60_000, successes = 3 } = options;
    this.#clock = clock;
    this.#limits = { failures, cooldownMs, successes };
    for (const [name, value] of Object.entries(this.#limits)) {
      if (!(value > 0)) throw new Error(`A breaker's ${name} must be above 0, not ${value}.`);
    }
  }

  get state(): State["name"] {
    return this.#current().name;
  }

  /** Seconds until a probe may go. */
  get secondsLeft(): number {
    const state = this.#current();
    return state.name === "open" ? Math.ceil((state.until - this.#clock.now()) / 1000) : 1;
  }

  /** Returns `undefined` if no attempt may start. Otherwise, a function to report how it went. */
  admit(): ((health: Health) => void) | undefined {
    const state = this.#current();
    if (state.name === "open") {
      // If the clock was set back, the cooldown must not grow by that much.
      state.until = Math.min(state.until, this.#clock.now() + this.#limits.cooldownMs);
      return undefined;
    }
    if (state.name === "half-open") {
      if (state.probing) return undefined;
      state.probing = true;
    }
    return (health) => {
      // Ignore a slow attempt that began before the last change of state.
      if (state === this.#state) this.#record(health);
    };
  }

  #record(health: Health): void {
    const state = this.#state;
    if (state.name === "closed") {
      if (health === "success") state.failures = 0;
      if (health === "failure" && ++state.failures >= this.#limits.failures) this.#open();
    } else if (state.name === "half-open") {
      state.probing = false;
      if (health === "failure") this.#open();
      if (health === "success" && ++state.successes >= this.#limits.successes) {
        this.#state = { name: "closed", failures: 0 };
      }
    }
  }

  #open(): void {
    this.#state = { name: "open", until: this.#clock.now() + this.#limits.cooldownMs };
  }

  #current(): State {
    if (this.#state.name === "open" && this.#clock.now() >= this.#state.until) {
      this.#state = { name: "half-open", successes: 0, probing: false };
    }
    return this.#state;
  }
}
