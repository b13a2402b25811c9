/** Asks a model again, but only when the same request could succeed: a bad key never will. */
import { backoff, type Clock, sleep, systemClock } from "../kernel/clock.ts";
import { type Model, ModelError } from "../loop/model.ts";
import { isRetryable } from "./errors.ts";

const RETRIES = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 8_000;
/** If a server asks for more than this, it is better to say so, or to fail over, than to hang. */
const LONGEST_WAIT_MS = 60_000;

export function retrying(model: Model, clock: Clock = systemClock): Model {
  return {
    name: model.name,
    contextWindow: model.contextWindow,
    async stream(request, onDelta) {
      for (let attempt = 0; ; attempt++) {
        try {
          return await model.stream(request, onDelta);
        } catch (error) {
          if (!(error instanceof ModelError && isRetryable(error.kind))) throw error;
          if (attempt === RETRIES || request.signal?.aborted) throw error;
          const waitMs =
            error.retryAfterMs ?? backoff(clock, attempt, FIRST_WAIT_MS, LONGEST_BACKOFF_MS);
          const wait = `${Math.ceil(waitMs / 1000)} s`;
          if (waitMs > LONGEST_WAIT_MS) {
            throw new ModelError(
              error.kind,
              `${error.message} It asks for a wait of ${wait}.`,
              waitMs,
            );
          }
          onDelta({ type: "turn_restarted", reason: `${error.message} Trying again in ${wait}.` });
          await sleep(clock, waitMs, request.signal);
          request.signal?.throwIfAborted();
        }
      }
    },
  };
}
