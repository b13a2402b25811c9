/** A model behind an HTTP API: an endpoint, its wire format, and retries. */

import { inputTokens } from "../context/tokens.ts";
import { type Clock, systemClock } from "../kernel/clock.ts";
import { type Model, ModelError, type ModelRequest, type Turn } from "../loop/model.ts";
import type { Delta } from "../session/events.ts";
import { withoutThinking } from "../session/history.ts";
import { endpointFor, type ModelOptions } from "./endpoint.ts";
import { retrying } from "./retry.ts";

/** `spec` is `PROVIDER/ID`. Throws if the provider or its key cannot be found. Contacts nobody yet. */
export function createModel(
  spec: string,
  options: ModelOptions & { readonly clock?: Clock } = {},
): Model {
  const { clock = systemClock, env = process.env } = options;
  const endpoint = endpointFor(spec, { ...options, env });
  const { name, contextWindow } = endpoint;
  /** Messages whose thinking the provider has refused to take back. */
  const unbound = new WeakSet<object>();

  async function stream(input: ModelRequest, onDelta: (delta: Delta) => void): Promise<Turn> {
    if (endpoint.truncates && inputTokens(input) > (contextWindow ?? Infinity)) {
      throw new ModelError("overflow", `${name} has a context window of ${contextWindow} tokens.`);
    }
    // Loaded on first use, so that importing the library does not load the wire formats.
    const { request } = await import("./request.ts");
    const ask = (): Promise<Turn> => {
      const messages = input.messages.map((each) =>
        unbound.has(each) ? withoutThinking(each) : each,
      );
      return request({ ...input, messages }, { endpoint, clock, onDelta, signal: input.signal });
    };
    const turn = await ask().catch((error: Error) => {
      if (!error.message.includes("bound to a different conversation")) throw error;
      for (const message of input.messages) unbound.add(message);
      return ask();
    });
    const text = endpoint.truncates && truncationWarning(name, inputTokens(input), turn);
    if (text) onDelta({ type: "notice", text });
    return turn;
  }
  return { name, contextWindow, stream: retrying(stream, clock) };
}

/** Our estimate errs by less than this, so a smaller count means that something was dropped. */
const SUSPICIOUS_SHARE = 0.6;

function truncationWarning(name: string, sent: number, { usage }: Turn): string | undefined {
  if (!usage) return undefined;
  // A count that is just a power of two is the size of the window, and not of the prompt.
  const isAtLimit =
    usage.input >= 2048 && [0, 1].some((spare) => Number.isInteger(Math.log2(usage.input + spare)));
  if (!isAtLimit && usage.input >= sent * SUSPICIOUS_SHARE) return undefined;
  const count = `${name} read ${usage.input} tokens of about ${sent}`;
  const problem = `${count}, so it may have dropped the start of the prompt.`;
  const advice = 'Raise the server\'s context length, and set "contextWindow" to match.';
  return `${problem} ${advice}`;
}
