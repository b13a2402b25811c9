/**
 * Makes room in a history, by the cheapest means that is enough. Old pictures go first, and then old
 * tool output: that is most of the bulk, and the model has already acted on it. Last, a summary replaces the old turns.
 */

import { compacted } from "../session/history.ts";
import type { Compaction, Message } from "../session/messages.ts";
import { mediaIn } from "../session/messages.ts";
import type { SessionRecord } from "../session/record.ts";
import { type Summariser, summarise } from "./summary.ts";
import { historyTokens, messageTokens } from "./tokens.ts";

/** Brings the messages before `upTo` down until the history is `target` tokens, or as near as it can. */
export async function shrink(
  session: SessionRecord,
  upTo: number,
  target: number,
  summariser: Summariser,
): Promise<void> {
  const { messages } = session;
  const sizeAfter = (compaction: Compaction): number =>
    historyTokens(compacted(messages, compaction));
  const withoutMedia = sizeAfter({ upTo, mediaOnly: true });
  if (withoutMedia <= target && messages.slice(0, upTo).some((each) => mediaIn(each).length > 0)) {
    return session.emit({ type: "compacted", upTo, mediaOnly: true });
  }
  const withoutOutput = sizeAfter({ upTo });
  const keep = promptsToKeep(messages, upTo, summariser.window * PROMPTS_SHARE);
  const old = messages.slice(0, upTo);
  const hasTurns = old.some(({ role }, index) => role !== "note" && !keep.includes(index));

  if (withoutOutput > target && hasTurns) {
    const { summary, usage } = await summarise(old, summariser, session.clock);
    if (summariser.signal?.aborted) return;
    // A target of 0 means that a person asked for a summary. It is kept even if it saves little.
    if (target === 0 || sizeAfter({ upTo, summary, keep }) < withoutOutput) {
      return session.emit({ type: "compacted", upTo, summary, keep, usage });
    }
  }
  if (withoutOutput < historyTokens(messages)) session.emit({ type: "compacted", upTo });
}

/** Below this many characters, a result is no longer worth reading. */
const LEAST_OUTPUT = 200;

/** The last resort: cuts every result, even the newest. If that is not enough, shrinks it all. */
export async function squeeze(
  session: SessionRecord,
  target: number,
  summariser: Summariser,
): Promise<void> {
  const { messages } = session;
  const upTo = messages.length;
  for (let length = Math.floor(target * 4); length >= LEAST_OUTPUT; length >>= 1) {
    const compaction = { upTo, outputLength: length };
    if (historyTokens(compacted(messages, compaction)) > target) continue;
    return session.emit({ type: "compacted", ...compaction });
  }
  await shrink(session, upTo, target, summariser);
}

/** How much of the window the user's earlier prompts may take, word for word. */
const PROMPTS_SHARE = 1 / 4;

/** Always keeps the latest prompt. If they fit, also the first, then the others, newest first. */
function promptsToKeep(messages: readonly Message[], upTo: number, tokens: number): number[] {
  const prompts = [...messages.keys()].filter((index) => messages[index]?.role === "user");
  const kept = prompts.splice(-1);
  let room = tokens;
  for (const index of [...prompts.splice(0, 1), ...prompts.reverse()]) {
    const size = messageTokens(messages[index] as Message);
    if (size > room) continue;
    room -= size;
    kept.push(index);
  }
  return kept.filter((index) => index < upTo).sort((a, b) => a - b);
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
