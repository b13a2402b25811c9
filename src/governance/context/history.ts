/** What a compaction does to a history. It is stored as a recipe, and the fold carries it out. */
import { leftOut } from "../../kernel/media.ts";
import type { Media } from "../../kernel/outcome.ts";
import type { Event } from "../../kernel/record/events.ts";
import { type CallBlock, callsOf, type Message, type Usage } from "../../kernel/record/messages.ts";
import type { State } from "../../kernel/record/state.ts";
import { cut } from "../../kernel/text.ts";

/** What becomes of the messages before `upTo`. */
export interface Compaction {
  readonly upTo: number;
  /** It replaces them all, except those whose indexes are in `keep`. */
  readonly summary?: string;
  readonly keep?: readonly number[];
  /** With no summary, each result is cut to this many characters, or else dropped. */
  readonly outputLength?: number;
  /** The calls whose results stay whole. */
  readonly spare?: readonly string[];
  /** Pictures are dropped. With this, nothing else is. */
  readonly mediaOnly?: boolean;
  readonly keepsNewestPicture?: boolean;
}

declare module "../../kernel/record/events.ts" {
  interface Events {
    compacted: Compaction & { usage?: Usage };
    /** The model wrote a summary that was too long to be of use. */
    summary_discarded: { usage: Usage };
  }
}

export class Compactions {
  apply(event: Event, { history }: State): void {
    if (event.type !== "compacted" || event.agent !== undefined) return;
    history.messages = compacted(history.messages, event);
  }
}

export const DROPPED = "[old output dropped to save room]";

export function compacted(messages: readonly Message[], compaction: Compaction): Message[] {
  const { upTo, summary, keep = [], mediaOnly, keepsNewestPicture } = compaction;
  const pictures = keepsNewestPicture ? messages.flatMap(mediaIn).slice(-1) : [];
  const old = messages
    .slice(0, upTo)
    .map((message) => (mediaOnly ? message : withLessOutput(message, compaction)))
    .map((message) => withoutMedia(message, "to save room", pictures));
  const left = summary === undefined ? old : keep.flatMap((index) => old[index] ?? []);
  // A conversation may not open with the model's turn.
  const at = left[0]?.role === "assistant" ? 0 : left.length;
  if (summary !== undefined) left.splice(at, 0, { role: "note", text: summary });
  return [...left, ...messages.slice(upTo)].map(withoutThinking);
}

/** Puts a line in the place of each picture, except for those that are `kept`. */
export function withoutMedia(message: Message, why: string, kept: readonly Media[]): Message {
  if (message.role === "assistant" || mediaIn(message).length === 0) return message;
  function split(text: string, all: readonly Media[] = []): [string, { media?: Media[] }] {
    const media = all.filter((each) => kept.includes(each));
    const gone = all.filter((each) => !kept.includes(each));
    const told = gone.length > 0 ? `${text}\n${leftOut(gone, why)}` : text;
    return [told, media.length > 0 ? { media } : {}];
  }
  if (message.role !== "results") {
    const [text, media] = split(message.text, message.media);
    return { role: message.role, text, ...media };
  }
  const results = message.results.map(({ media: all, ...result }) => {
    const [output, media] = split(result.output, all);
    return { ...result, output, ...media };
  });
  return { role: "results", results };
}

function withLessOutput(message: Message, { outputLength: length, spare }: Compaction): Message {
  if (message.role !== "results") return message;
  const shorten = (output: string): string =>
    length ? cut(output, length) : output.length > DROPPED.length ? DROPPED : output;
  const results = message.results.map((result) =>
    spare?.includes(result.callId) ? result : { ...result, output: shorten(result.output) },
  );
  return { role: "results", results };
}

/** A provider signs thinking together with all earlier messages, so a compaction voids it. */
export function withoutThinking(message: Message): Message {
  if (message.role !== "assistant") return message;
  return { ...message, blocks: message.blocks.filter((block) => block.type !== "thinking") };
}

export function callsIn(message: Message): CallBlock[] {
  return message.role === "assistant" ? callsOf(message.blocks) : [];
}

export function mediaIn(message: Message): readonly Media[] {
  if (message.role === "results") return message.results.flatMap(({ media }) => media ?? []);
  return message.role === "assistant" ? [] : (message.media ?? []);
}
