/**
 * A history keeps its pictures, so one that a provider refuses would block every later request. This
 * leaves pictures out until a request is taken, the oldest first, and remembers what it left out.
 */
import { mediaIn, withoutMedia } from "../../governance/context/history.ts";
import type { Media } from "../../kernel/outcome.ts";
import type { Message } from "../../kernel/record/messages.ts";

/** What a refusal says about the pictures. It may be any of these when it says only `some`. */
export type Complaint = "blind" | "too many" | "some";

export class Pictures {
  readonly #accepted = new WeakSet<Media>();
  readonly #refused = new WeakSet<Media>();
  /** How many the provider may take in one request, as far as we know. */
  #most: number;

  constructor(textOnly = false) {
    this.#most = textOnly ? 0 : Infinity;
  }

  /** The pictures to try first, oldest first. */
  choose(messages: readonly Message[]): Media[] {
    const left = messages.flatMap(mediaIn).filter((each) => !this.#refused.has(each));
    return newest(left, this.#most);
  }

  /** Puts a line in the place of each picture that is not `chosen`. */
  only(chosen: readonly Media[], message: Message): Message {
    const why = this.#most === 0 ? "as you cannot see pictures" : "as the provider refused them";
    return withoutMedia(message, why, chosen);
  }

  /** What to try after `sent` was refused. Each answer brings the search nearer to no pictures. */
  fewer(messages: readonly Message[], sent: readonly Media[], complaint: Complaint): Media[] {
    if (complaint === "blind") this.#most = 0;
    if (complaint === "too many" && sent.length > 1) this.#most = sent.length - 1;
    if (sent.length > 1) return newest(sent, Math.min(sent.length >> 1, this.#most));
    // One picture alone was refused. So the older ones that were taken before get another try.
    for (const each of messages.flatMap(mediaIn)) {
      if (sent.includes(each) || !this.#accepted.has(each)) this.#refused.add(each);
    }
    return this.choose(messages);
  }

  /** The request with just these was taken. */
  accept(messages: readonly Message[], sent: readonly Media[]): void {
    for (const each of messages.flatMap(mediaIn)) {
      (sent.includes(each) ? this.#accepted : this.#refused).add(each);
    }
  }
}

function newest(pictures: readonly Media[], count: number): Media[] {
  return pictures.slice(Math.max(pictures.length - count, 0));
}
