/**
 * How many tokens a text will cost, without a tokenizer. The usual "four characters a token" is
 * for English; it undercounts Chinese fourfold, and the window then fills unnoticed.
 */
import type { Block, Message } from "../kernel/messages.ts";
import type { ModelInput } from "../kernel/model.ts";

/** What a message or a call costs beyond its text. */
const OVERHEAD = 4;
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

const frames = new WeakMap<ModelInput["tools"], { system: string; tokens: number }>();

/** The system prompt and the tools are the same from turn to turn, so they are counted once. */
export function frameTokens({ system, tools }: ModelInput): number {
  const known = frames.get(tools);
  if (known?.system === system) return known.tokens;
  const tokens = estimateTokens(system) + sum(tools, toolTokens);
  if (Object.isFrozen(tools)) frames.set(tools, { system, tokens });
  return tokens;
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
  if (message.role !== "results") return OVERHEAD + estimateTokens(message.text);
  return sum(message.results, ({ output }) => OVERHEAD + estimateTokens(output));
}

export function blockTokens(blocks: readonly Block[]): number {
  const textIn = (block: Block): string => (block.type === "call" ? block.arguments : block.text);
  return sum(blocks, (block) => OVERHEAD + estimateTokens(String(textIn(block))));
}

function toolTokens({ name, description, inputSchema }: ModelInput["tools"][number]): number {
  return estimateTokens(JSON.stringify([name, description, inputSchema]));
}

function sum<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}
