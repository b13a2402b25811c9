/**
 * Several models as one. Each turn goes to the first that is up, and each has a breaker, so that a
 * model that is down costs a few slow turns and not all of them.
 */
import { Breaker, type BreakerOptions } from "../../kernel/breaker.ts";
import { type Clock, systemClock } from "../../kernel/clock.ts";
import { type Model, ModelError } from "../../kernel/loop/model.ts";
import { messageOf } from "../../kernel/outcome.ts";

export function failover(
  models: readonly Model[],
  options: BreakerOptions & { readonly clock?: Clock } = {},
): Model {
  const [first] = models;
  if (!first) throw new Error("A failover needs at least one model.");
  const chain = models.map((model) => ({
    model,
    breaker: new Breaker(options.clock ?? systemClock, options),
    cause: "",
  }));

  return {
    name: first.name,
    get contextWindow() {
      return (chain.find(({ breaker }) => breaker.state !== "open")?.model ?? first).contextWindow;
    },
    async stream(request, onDelta) {
      let failed: string | undefined;
      let hasOverflowed = false;
      for (const entry of chain) {
        const { model, breaker } = entry;
        const record = breaker.admit();
        if (!record) continue;
        if (failed) onDelta({ type: "turn_restarted", reason: `${failed} Trying ${model.name}.` });
        try {
          const turn = await model.stream(request, onDelta);
          record("success");
          return { ...turn, model: turn.model ?? model.name };
        } catch (error) {
          const kind = error instanceof ModelError ? error.kind : "transient";
          // An overflow is mended by compaction, and a bad request says nothing of the model's health.
          const isHealthy =
            kind === "overflow" || kind === "bad_request" || request.signal?.aborted;
          record(isHealthy ? "neither" : "failure");
          if (request.signal?.aborted || (kind === "overflow" && !failed)) throw error;
          hasOverflowed ||= kind === "overflow";
          failed = messageOf(error);
          entry.cause = failed.startsWith(model.name) ? failed : `${model.name}: ${failed}`;
        }
      }
      const causes = chain.map(({ cause }) => `\n- ${cause}`).join("");
      const kind = hasOverflowed ? "overflow" : "transient";
      throw new ModelError(kind, `No model could answer.${causes}`);
    },
  };
}
