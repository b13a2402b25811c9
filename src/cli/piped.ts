/**
 * Reads the text that is piped to `-p`. Many programs leave a child's input open and never write
 * to it, so a silence ends the reading too.
 */
import { systemClock, within } from "../kernel/clock.ts";

/** The first wait delays every caller that leaves the pipe open. A writer may pause for longer. */
const SILENCE_MS = { first: 2_000, later: 10_000 };
/** In characters. It is more than most models can read, and it stops an endless pipe. */
const LONGEST = 4_000_000;

export async function pipedText(
  warn: (text: string) => void,
  signal?: AbortSignal,
): Promise<string> {
  if (process.stdin.isTTY) return "";
  const chunks = process.stdin.setEncoding("utf8")[Symbol.asyncIterator]();
  let text = "";
  while (text.length <= LONGEST) {
    const ms = text === "" ? SILENCE_MS.first : SILENCE_MS.later;
    const next = await within(systemClock, ms, signal, chunks.next());
    if (next === "timeout") {
      const wayOut = 'For slow input use "< FILE", and for none "< /dev/null".';
      warn(`Standard input was silent for ${ms / 1000} s, so Bridle stopped reading. ${wayOut}`);
    }
    if (typeof next === "string" || next.value.done) return text;
    text += next.value.value;
  }
  throw new Error(`Standard input has more than ${LONGEST} characters. Pipe a part of it.`);
}
