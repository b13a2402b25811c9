/** Asks a model again, but only when the same request could succeed: a bad key never will. */
import { backoff, sleep } from "../../governance/waits.ts";
import type { Clock } from "../../kernel/clock.ts";
import { type Model, ModelError } from "../../kernel/loop/model.ts";
import { isRetryable, SAID_NOTHING } from "./errors.ts";

const RETRIES = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 16_000;
/** Most rate limits count by the minute. One that names no wait is tried until that has passed. */
const RATE_WINDOW_MS = 60_000;
/** If a server asks for more than this, it is better to say so, or to fail over, than to hang. */
const LONGEST_WAIT_MS = 60_000;

export function retrying(stream: Model["stream"], clock: Clock): Model["stream"] {
  return async (request, onDelta) => {
    let waitedMs = 0;
    for (let attempt = 0; ; attempt++) {
      try {
        return await stream(request, onDelta);
      } catch (error) {
        if (!(error instanceof ModelError && isRetryable(error.kind))) throw error;
        const { kind, message, retryAfterMs } = error;
        const mayLift =
          kind === "rate_limit" && retryAfterMs === undefined && waitedMs < RATE_WINDOW_MS;
        if ((attempt >= RETRIES && !mayLift) || request.signal?.aborted) {
          throw message.endsWith(SAID_NOTHING) ? new ModelError("overflow", message) : error;
        }
        const waitMs = retryAfterMs ?? backoff(clock, attempt, FIRST_WAIT_MS, LONGEST_BACKOFF_MS);
        const wait = `${Math.ceil(waitMs / 1000)} s`;
        if (waitMs > LONGEST_WAIT_MS) {
          throw new ModelError(kind, `${message} It asks for a wait of ${wait}.`, waitMs);
        }
        onDelta({ type: "turn_restarted", reason: `${message} Trying again in ${wait}.` });
        await sleep(clock, waitMs, request.signal);
        waitedMs += waitMs;
        request.signal?.throwIfAborted();
      }
    }
  };
}
