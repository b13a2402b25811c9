/**
 * In revision 2026-07-28 a server cannot send a request. It answers `input_required`, and the client
 * repeats its request with the input. This keeps the work suspended in between, so the code that
 * asks is the same in both eras.
 *
 * The `requestState` can stand for an approval. It is a random key into this process's memory, so
 * it cannot be forged. It works once, for the same request, and it expires.
 */
import { randomUUID } from "node:crypto";
import { onAbort } from "../../kernel/clock.ts";
import { fields } from "../../schema/loose.ts";
import { canonical, type JsonObject } from "../../schema/values.ts";
import type { Exchange } from "./exchange.ts";
import { CODES, RpcError } from "./rpc.ts";

/** Time for a person to read a question. After that the work is stopped. */
const EXPIRY_MS = 15 * 60_000;

interface Asked {
  readonly request: JsonObject;
  readonly answer: (response: JsonObject) => void;
}

interface Suspended {
  readonly fingerprint: string;
  readonly stop: AbortController;
  readonly done: Promise<JsonObject>;
  /** The questions that have no answer yet, the oldest first. */
  readonly asked: Asked[];
  wake(): void;
}

type Work = (exchange: Pick<Exchange, "ask" | "signal">) => Promise<JsonObject>;

export class Rounds {
  readonly #suspended = new Map<unknown, Suspended>();

  /** Starts `work`, or carries it on. Returns its result, or else its next question. */
  async answer(
    method: string,
    params: JsonObject,
    signal: AbortSignal,
    work: Work,
  ): Promise<JsonObject> {
    const { _meta, requestState, inputResponses, ...request } = params;
    const fingerprint = canonical([method, request]);
    const job =
      requestState === undefined ? start(fingerprint, work) : this.#suspended.get(requestState);
    if (job?.fingerprint !== fingerprint) {
      const problem = "That requestState has expired, was used, or is for another request.";
      throw new RpcError(CODES.params, `${problem} Make the request again without it.`);
    }
    const response = fields(inputResponses).question;
    if (this.#suspended.delete(requestState) && response)
      job.asked.shift()?.answer(fields(response));

    const unhook = onAbort(signal, () => job.stop.abort());
    const hasAsked = new Promise<undefined>((resolve) => {
      job.wake = () => resolve(undefined);
      if (job.asked.length > 0) job.wake();
    });
    return (await Promise.race([job.done, hasAsked]).finally(unhook)) ?? this.#suspend(job);
  }

  /** Stops all suspended work, and waits for it to end. */
  async close(): Promise<void> {
    const jobs = [...this.#suspended.values()];
    for (const { stop } of jobs) stop.abort();
    await Promise.allSettled(jobs.map(({ done }) => done));
  }

  #suspend(job: Suspended): JsonObject {
    const requestState = randomUUID();
    this.#suspended.set(requestState, job);
    setTimeout(() => this.#suspended.delete(requestState) && job.stop.abort(), EXPIRY_MS).unref();
    const inputRequests = { question: job.asked[0]?.request };
    return { resultType: "input_required", inputRequests, requestState };
  }
}

function start(fingerprint: string, work: Work): Suspended {
  const stop = new AbortController();
  const ask: Exchange["ask"] = (method, params) =>
    new Promise((answer, fail) => {
      job.asked.push({ request: { method, params }, answer });
      onAbort(stop.signal, () => fail(new Error("the client did not answer")));
      job.wake();
    });
  const done = Promise.resolve({ ask, signal: stop.signal }).then(work);
  const job: Suspended = { fingerprint, stop, done, asked: [], wake() {} };
  return job;
}
