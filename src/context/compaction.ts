/**
 * Makes room in a history, by the cheapest means that is enough. Old tool output goes first: it is
 * most of the bulk, and the model has already acted on it. Then a summary replaces the old turns.
 */
import { compacted } from "../kernel/history.ts";
import type { Message } from "../kernel/messages.ts";
import type { SessionRecord } from "../kernel/record.ts";
import { type Summariser, summarise } from "./summary.ts";
import { historyTokens, messageTokens } from "./tokens.ts";

/** Brings the messages before `upTo` down until the history is `target` tokens, or as near as it can. */
export async function shrink(
  session: SessionRecord,
  upTo: number,
  target: number,
  summariser: Summariser,
): Promise<void> {
  const { messages } = session.state.history;
  const size = historyTokens(messages);
  const withoutOutput = historyTokens(compacted(messages, upTo));
  const old = messages.slice(0, upTo);

  if (withoutOutput > target && old.some(({ role }) => role === "assistant")) {
    const { summary, usage } = await summarise(old, summariser);
    if (summariser.signal?.aborted) return;
    // A target of nothing is a person asking for a summary, who gets one even if it saves little.
    if (target === 0 || historyTokens(compacted(messages, upTo, summary)) < withoutOutput) {
      return session.emit({ type: "compacted", upTo, summary, usage });
    }
  }
  if (withoutOutput < size) session.emit({ type: "compacted", upTo });
}

/**
 * Where the recent part begins: the last group, and as many before it as fit in `tokens`. Never
 * between a call and its results, since a provider refuses either without the other.
 */
export function recentStart(messages: readonly Message[], tokens: number): number {
  let start = messages.length;
  let size = 0;
  for (let index = messages.length - 1; index > 0; index--) {
    const message = messages[index] as Message;
    size += messageTokens(message);
    if (message.role === "results") continue;
    if (size > tokens && start < messages.length) break;
    start = index;
  }
  return start;
}
