/** A model behind an HTTP API: an endpoint, its wire format, and retries. */

import { withoutThinking } from "../../governance/context/history.ts";
import { blockTokens, historyTokens, inputTokens } from "../../governance/context/tokens.ts";
import { type Clock, systemClock } from "../../kernel/clock.ts";
import { type Model, ModelError, type ModelRequest, type Turn } from "../../kernel/loop/model.ts";
import type { Media } from "../../kernel/outcome.ts";
import type { Delta } from "../../kernel/record/events.ts";
import { endpointFor, type ModelOptions } from "./endpoint.ts";
import { complaintIn } from "./errors.ts";
import { Pictures } from "./pictures.ts";
import { retrying } from "./retry.ts";

/** `spec` is `PROVIDER/ID`. Throws if the provider or its key cannot be found. Contacts nobody yet. */
export function createModel(
  spec: string,
  options: ModelOptions & { readonly clock?: Clock } = {},
): Model {
  const { clock = systemClock, env = process.env } = options;
  let endpoint = endpointFor(spec, { ...options, env });
  const { name, advice } = endpoint;
  let contextWindow = endpoint.tellsWindow ? undefined : endpoint.contextWindow;
  /** Messages whose thinking the provider has refused to take back. */
  const unbound = new WeakSet<object>();
  const pictures = new Pictures(endpoint.textOnly);

  async function stream(
    input: ModelRequest,
    onDelta: (delta: Delta) => void,
    chosen: readonly Media[] = pictures.choose(input.messages),
  ): Promise<Turn> {
    // Loaded on first use, so that importing the library does not load the wire formats.
    const { request, windowOf } = await import("./request.ts");
    const exchange = { endpoint, clock, onDelta, signal: input.signal };
    // If the server is down, the request below says so.
    if (endpoint.tellsWindow) contextWindow ??= await windowOf(exchange).catch(() => undefined);
    if (endpoint.truncates && inputTokens(input) > (contextWindow ?? Infinity)) {
      throw new ModelError("overflow", `${name} has a context window of ${contextWindow} tokens.`);
    }
    const messages = input.messages
      .map((each) => (unbound.has(each) ? withoutThinking(each) : each))
      .map((each) => pictures.only(chosen, each));
    let turn: Turn;
    try {
      turn = await request({ ...input, messages }, exchange);
    } catch (error) {
      // Each remedy leaves less to remedy, so this ends.
      const { message } = error as ModelError;
      const complaint = chosen.length > 0 && complaintIn(error as ModelError, name);
      if (complaint) {
        const fewer = pictures.fewer(input.messages, chosen, complaint);
        onDelta({ type: "notice", text: `${message} Trying again with pictures left out.` });
        return stream(input, onDelta, fewer);
      }
      const isBound = input.messages.some((each) => !unbound.has(each));
      const cap = options.maxOutputTokens ? undefined : exchange.endpoint.maxOutputTokens;
      if (isBound && message.includes("bound to a different conversation")) {
        for (const each of input.messages) unbound.add(each);
      } else if (cap && message.includes("max_tokens")) {
        const most = Number(/max_tokens: \d+ > (\d+)/.exec(message)?.[1]);
        endpoint = { ...endpoint, maxOutputTokens: most < cap ? most : undefined };
      } else throw error;
      return stream(input, onDelta, chosen);
    }
    pictures.accept(input.messages, chosen);
    if (ranOutOfWindow(input, turn, endpoint.maxOutputTokens)) {
      throw new ModelError("overflow", `${name} stopped at once, so its context window is full.`);
    }
    const text = endpoint.truncates && truncationWarning(name, inputTokens(input), turn);
    if (text) onDelta({ type: "notice", text });
    return turn;
  }

  return {
    name,
    get contextWindow() {
      return contextWindow;
    },
    stream: (input, onDelta) =>
      retrying(stream, clock)(input, onDelta).catch((error) => {
        if (error instanceof ModelError && error.kind !== "overflow") error.message += advice;
        throw error;
      }),
  };
}

/** In tokens. A cap on output is rarely as low as the first. Less than the second frees little. */
const FEW = { written: 100, toCompact: 1_000 };

/** Some servers report an overflow only by a cut. With nothing to compact, it stays a cut turn. */
function ranOutOfWindow(input: ModelRequest, turn: Turn, cap = Infinity): boolean {
  if (turn.finish !== "cut" || input.turn === undefined) return false;
  const written = turn.usage?.output || blockTokens(turn.blocks);
  const work = input.messages.filter(({ role }) => role === "assistant" || role === "results");
  return written < Math.min(FEW.written, cap / 2) && historyTokens(work) > FEW.toCompact;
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
