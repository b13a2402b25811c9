/** Keeps the start and the end of a stream of any length. */
import { fromWholeWord, toWholeWord } from "../../schema/words.ts";

/** Kept of each end of the output: more than the pipeline's cut will leave, even in Chinese. */
const KEPT_BYTES = 128 * 1024;

export class Ends {
  readonly #start: Buffer[] = [];
  readonly #end: Buffer[] = [];
  readonly #bytes = { start: 0, end: 0, dropped: 0 };

  add(chunk: Buffer): void {
    const part = this.#bytes.start < KEPT_BYTES ? "start" : "end";
    (part === "start" ? this.#start : this.#end).push(chunk);
    this.#bytes[part] += chunk.length;
    while (this.#bytes.end - (this.#end[0]?.length ?? 0) >= KEPT_BYTES) {
      const dropped = this.#end.shift()?.length ?? 0;
      this.#bytes.end -= dropped;
      this.#bytes.dropped += dropped;
    }
  }

  text(): string {
    const { start, end, dropped } = this.#bytes;
    if (dropped === 0) return Buffer.concat([...this.#start, ...this.#end]).toString();
    const remark = `[The command printed ${start + dropped + end} bytes. The middle is left out.]`;
    const [first, last] = [this.#start, this.#end].map((chunks) => String(Buffer.concat(chunks)));
    return `${remark}\n${toWholeWord(first ?? "")}\n[…]\n${fromWholeWord(last ?? "")}`;
  }
}
