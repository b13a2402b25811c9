/**
 * Keeps what a model is sent within its window and within the budget. Sizes are estimates, so it
 * acts early, believes a provider's count over its own, and can act again when it was wrong.
 */

import { inputFor } from "../../kernel/loop/ask-model.ts";
import { type Model, ModelError, type ModelInput } from "../../kernel/loop/model.ts";
import type { Stop } from "../../kernel/loop/stops.ts";
import type { Kernel } from "../../kernel/part.ts";
import type { CallBlock, Message } from "../../kernel/record/messages.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { JsonObject } from "../../schema/values.ts";
import { notAsync, unlessThrown } from "../errors.ts";
import { recentStart, shrink, squeeze } from "./compaction.ts";
import { blockTokens, frameTokens, historyTokens, inputTokens } from "./tokens.ts";

declare module "../../kernel/part.ts" {
  interface Settings {
    readonly contextWindow?: number;
  }
}
declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    /** Whether a call returns instructions, which outlast a compaction. `input` is not yet checked. */
    instructs?(input: JsonObject): boolean;
  }
}

export const DEFAULT_WINDOW = 128_000;

/** Shares of the window. Going well below the trigger keeps compactions, and cache misses, rare. */
const SHARE = { trigger: 0.8, target: 0.5, full: 0.95 };

export class ContextWindow {
  readonly #kernel: Kernel;
  /** By how much the provider's last count of a history was above our estimate. */
  readonly #surplus = new WeakMap<readonly Message[], number>();

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  get tokens(): number {
    const { settings, model } = this.#kernel;
    return settings.contextWindow ?? model?.contextWindow ?? DEFAULT_WINDOW;
  }

  /** Whether a call returns instructions. Its arguments may not have passed the gate. */
  readonly instructs = (call: Pick<CallBlock, "name" | "arguments">): boolean => {
    const { tools, gate } = this.#kernel;
    const tool = tools.get(call.name);
    if (!tool?.instructs) return false;
    const input = unlessThrown(() => gate.reader.read(call.arguments, [])) ?? {};
    return notAsync("instructs()", tool.instructs(input)) === true;
  };

  /** In characters. At most half the window in Chinese, and an eighth in English. */
  get maxOutput(): number {
    return Math.min(Math.max(Math.floor(this.tokens / 2), 1_000), 64_000);
  }

  /** Rejects, saying what does not fit, if no room can be made. */
  async prepare(
    session: SessionRecord,
    signal?: AbortSignal,
    overflow?: ModelError,
  ): Promise<ModelInput> {
    const input = this.#input(session);
    const size = this.#size(input);
    if (!overflow && size <= this.tokens * SHARE.trigger) return input;

    // After an overflow, all that is known of the true window is that it is less than what was sent.
    const estimate = inputTokens(input);
    const window = (overflow ? Math.min(size, this.tokens) : this.tokens) * (estimate / size);
    const fixed = frameTokens(input);
    const target = Math.max(window * SHARE.target - fixed, 1);
    const summariser = { instructs: this.instructs, model: this.#kernel.model, window, signal };

    await shrink(session, recentStart(input.messages, target / 2), target, summariser);
    const isSame = (): boolean => session.messages === input.messages;
    if (overflow ? isSame() : inputTokens(this.#input(session)) > this.tokens * SHARE.full) {
      const room = overflow ? target : Math.max(window * SHARE.trigger - fixed, 1);
      await squeeze(session, room, summariser);
    }

    const shrunk = this.#input(session);
    const isTooLarge = inputTokens(shrunk) > this.tokens || (overflow && isSame());
    if (isTooLarge) throw this.#noRoom(shrunk, overflow);
    return shrunk;
  }

  /** Summarises all but the last group. Says whether anything changed. */
  async compact(session: SessionRecord, signal?: AbortSignal): Promise<boolean> {
    const { messages } = session;
    const { instructs, tokens: window } = this;
    const summariser = { instructs, model: this.#kernel.model, window, signal };
    await shrink(session, recentStart(messages, 0), 0, summariser);
    return session.messages !== messages;
  }

  /** The same model, but every turn has a usage: the provider's, or else an estimate. */
  metered(model: Model, onText: () => void): Model {
    return {
      name: model.name,
      stream: async (request, onDelta) => {
        const input = inputTokens(request);
        const turn = await model.stream(request, (delta) => {
          if (delta.type === "text_delta") onText();
          onDelta(delta);
        });
        if (!turn.usage?.input) {
          return { ...turn, usage: { input, output: blockTokens(turn.blocks), estimated: true } };
        }
        this.#surplus.set(request.messages, Math.max(turn.usage.input - input, 0));
        return turn;
      },
    };
  }

  /** Stops before the request that would overspend, and not after it. */
  budget(tokens: number): Stop {
    return (session) => {
      const { input, output } = session.root.state.usage;
      const next = Math.min(this.#size(this.#input(session)), this.tokens);
      if (input + output + next <= tokens) return undefined;
      const account = `${input + output} of ${tokens} tokens are spent, and a turn needs ${next}`;
      return { reason: "budget", detail: `${account}. Raise "tokenBudget" to go on.` };
    };
  }

  #input(session: SessionRecord): ModelInput {
    return inputFor(this.#kernel, session);
  }

  #size(input: ModelInput): number {
    return inputTokens(input) + (this.#surplus.get(input.messages) ?? 0);
  }

  #noRoom(input: ModelInput, overflow?: ModelError): ModelError {
    const task = historyTokens(input.messages);
    const tools = frameTokens({ ...input, system: "" });
    const file = /\b(AGENTS|CLAUDE)\.md/.exec(input.system)?.[0];
    const system = `the system prompt${file ? ` with ${file}` : ""} ${frameTokens(input) - tools}`;
    const problem = overflow?.message ?? `The context window is ${this.tokens} tokens.`;
    const sizes = `The prompt takes about ${task} tokens, ${system}, and the tools ${tools}`;
    const advice =
      'Shorten the largest, or give the model a larger window and set "contextWindow".';
    return new ModelError("overflow", `${problem} ${sizes}; none can be compacted. ${advice}`);
  }
}
