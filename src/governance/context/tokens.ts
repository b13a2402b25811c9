/**
 * How many tokens a text will cost, without a tokenizer. The usual "four characters a token" is
 * for English; it undercounts Chinese fourfold, and the window then fills unnoticed.
 */

import type { ModelInput } from "../../kernel/loop/model.ts";
import type { Block, Message } from "../../kernel/record/messages.ts";

/** What a message or a call costs beyond its text. */
const OVERHEAD = 4;
/** Providers scale a picture down until it costs about this much at most. */
const PICTURE = 1_600;
/** From here up are the CJK scripts and emoji, which take about a token for each unit. */
const WIDE = 0x2e80;

export function estimateTokens(text: string): number {
  let quarters = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 0x80) quarters += code >= WIDE ? 3 : 1;
  }
  return Math.ceil(quarters / 4);
}

export function inputTokens(input: ModelInput): number {
  return frameTokens(input) + historyTokens(input.messages);
}

/** The system prompt is long, and the same from turn to turn. */
let lastSystem = { text: "", tokens: 0 };

export function frameTokens({ system, tools }: ModelInput): number {
  if (system !== lastSystem.text) lastSystem = { text: system, tokens: estimateTokens(system) };
  return lastSystem.tokens + sum(tools, toolTokens);
}

const tallies = new WeakMap<readonly Message[], { counted: number; tokens: number }>();

/** A history is only ever appended to, so each message is counted once and not on every turn. */
export function historyTokens(messages: readonly Message[]): number {
  const tally = tallies.get(messages) ?? { counted: 0, tokens: 0 };
  if (tally.counted === 0) tallies.set(messages, tally);
  while (tally.counted < messages.length) {
    tally.tokens += messageTokens(messages[tally.counted++] as Message);
  }
  return tally.tokens;
}

export function messageTokens(message: Message): number {
  if (message.role === "assistant") return blockTokens(message.blocks);
  if (message.role !== "results") return partTokens(message.text, message.media);
  return sum(message.results, ({ output, media }) => partTokens(output, media));
}

function partTokens(text: string, media: readonly unknown[] = []): number {
  return OVERHEAD + estimateTokens(text) + media.length * PICTURE;
}

export function blockTokens(blocks: readonly Block[]): number {
  const textIn = (block: Block): string => (block.type === "call" ? block.arguments : block.text);
  return sum(blocks, (block) => OVERHEAD + estimateTokens(String(textIn(block))));
}

/** Counting a tool means writing out its schema, which is too slow to do on every turn. */
const toolSizes = new WeakMap<object, number>();

function toolTokens(tool: ModelInput["tools"][number]): number {
  const known = toolSizes.get(tool);
  if (known !== undefined) return known;
  const size = estimateTokens(JSON.stringify([tool.name, tool.description, tool.inputSchema]));
  toolSizes.set(tool, size);
  return size;
}

function sum<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}
