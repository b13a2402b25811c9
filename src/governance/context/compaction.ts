/**
 * Makes room in a history, by the cheapest means that is enough. Old pictures go first. Then old
 * tool output goes, the largest first: that is most of the bulk, and the model has already acted on
 * it. Last, a summary replaces the old turns.
 */

import type { CallBlock, Message } from "../../kernel/record/messages.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import { type Compaction, callsIn, compacted, DROPPED, mediaIn } from "./history.ts";
import { type Summariser, summarise } from "./summary.ts";
import { estimateTokens, historyTokens, messageTokens } from "./tokens.ts";

interface Compactor extends Summariser {
  instructs?(call: CallBlock): boolean;
}

/** Brings the messages before `upTo` down until the history is `target` tokens, or as near as it can. */
export async function shrink(
  session: SessionRecord,
  upTo: number,
  target: number,
  summariser: Compactor,
): Promise<void> {
  const { messages } = session;
  const old = messages.slice(0, upTo);
  const sizeAfter = (compaction: Compaction): number =>
    historyTokens(compacted(messages, compaction));
  const apply = (compaction: Compaction): void =>
    session.emit({ type: "compacted", ...compaction });

  // First the pictures.
  const withoutMedia = { upTo, mediaOnly: true };
  const hasMedia = old.some((message) => mediaIn(message).length > 0);
  if (hasMedia && sizeAfter(withoutMedia) <= target) return apply(withoutMedia);

  // Then the tools' output, except for instructions such as a loaded skill.
  const { spare, groups } = instructionsToKeep(messages, upTo, summariser);
  const leanSize = sizeAfter({ upTo, spare });

  // Last, the turns themselves. The user's prompts and those instructions stay.
  const prompts = promptsToKeep(messages, upTo, summariser.window * PROMPTS_SHARE);
  const keep = [...prompts, ...groups].sort((a, b) => a - b);
  const hasTurns = old.some(({ role }, index) => role !== "note" && !keep.includes(index));
  if (hasTurns && leanSize > target) {
    const { summary, usage } = await summarise(old, summariser, session.clock);
    if (summariser.signal?.aborted) return;
    const summarised = { upTo, summary, keep, spare, usage };
    // A target of 0 means that a person asked for a summary. It is kept even if it saves little.
    if (target === 0 || sizeAfter(summarised) < leanSize) return apply(summarised);
    if (usage) session.emit({ type: "summary_discarded", usage });
  }
  const small = smallResults(old, Math.min(target - leanSize, summariser.window * SMALL_SHARE));
  const withoutOutput = { upTo, spare: [...spare, ...small] };
  if (sizeAfter(withoutOutput) < historyTokens(messages)) apply(withoutOutput);
}

/** How much of the window old results may keep. More would make compactions frequent. */
const SMALL_SHARE = 1 / 5;

/** The smallest results that fit in `tokens`. Such a one is often the list of the work that is left. */
function smallResults(messages: readonly Message[], tokens: number): string[] {
  const results = messages
    .flatMap((message) => (message.role === "results" ? message.results : []))
    .map(({ callId, output }) => ({
      callId,
      size: estimateTokens(output) - estimateTokens(DROPPED),
    }))
    .filter(({ size }) => size > 0)
    .reverse()
    .sort((a, b) => a.size - b.size);
  const kept: string[] = [];
  let room = tokens;
  for (const { callId, size } of results) {
    room -= size;
    if (room < 0) break;
    kept.push(callId);
  }
  return kept;
}

/** Below this many characters, a result is no longer worth reading. */
const LEAST_OUTPUT = 200;

/** The last resort: cuts every result, even the newest. If that is not enough, shrinks it all. */
export async function squeeze(
  session: SessionRecord,
  target: number,
  summariser: Compactor,
): Promise<void> {
  const { messages } = session;
  const upTo = messages.length;
  const { spare } = instructionsToKeep(messages, upTo, summariser);
  const hasPictures = messages.some((message) => mediaIn(message).length > 0);
  for (const pictures of hasPictures ? [{ keepsNewestPicture: true }, {}] : [{}]) {
    for (let length = Math.floor(target * 4); length >= LEAST_OUTPUT; length >>= 1) {
      const compaction = { upTo, outputLength: length, spare, ...pictures };
      if (historyTokens(compacted(messages, compaction)) > target) continue;
      return session.emit({ type: "compacted", ...compaction });
    }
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
  return kept.filter((index) => index < upTo);
}

/** How much of the window instructions, such as loaded skills, may take. */
const INSTRUCTIONS_SHARE = 1 / 3;

/** Finds the calls that gave instructions, and their messages: the newest first, while they fit. */
function instructionsToKeep(
  messages: readonly Message[],
  upTo: number,
  { window, instructs }: Compactor,
): { spare: string[]; groups: Set<number> } {
  const spared = new Map<string, string>();
  const groups = new Set<number>();
  let room = window * INSTRUCTIONS_SHARE;
  for (let index = upTo - 1; index > 0; index--) {
    const [turn, message] = messages.slice(index - 1, index + 1);
    if (!turn || message?.role !== "results") continue;
    for (const [at, call] of callsIn(turn).entries()) {
      const { output = "", isError } = message.results[at] ?? {};
      if (isError || !instructs?.(call) || spared.has(output)) continue;
      const size = messageTokens(turn) + estimateTokens(output);
      if (size > room) continue;
      room -= size;
      spared.set(output, call.id);
      groups.add(index - 1).add(index);
    }
  }
  return { spare: [...spared.values()], groups };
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
