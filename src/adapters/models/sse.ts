/**
 * Server-sent events. The network cuts a stream wherever it likes: inside a line, between CR and
 * LF. So this keeps what is unfinished, and gives an event only at the blank line that ends it.
 */

interface ServerEvent {
  readonly event: string;
  readonly data: string;
}

export class SseParser {
  /** What a client needs to resume the stream. */
  lastId: string | undefined;
  retryMs: number | undefined;
  #id: string | undefined;
  #partial = "";
  #afterCr = false;
  #event = "";
  #data: string[] = [];

  /** Takes decoded text, and gives the events that it completes. */
  push(chunk: string): ServerEvent[] {
    if (chunk === "") return [];
    const lines = chunk.slice(this.#afterCr && chunk[0] === "\n" ? 1 : 0).split(/\r\n|\r|\n/);
    this.#afterCr = chunk.endsWith("\r");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop() ?? "";
    return lines.flatMap((line) => this.#read(line) ?? []);
  }

  #read(line: string): ServerEvent | undefined {
    if (line === "") {
      const event = { event: this.#event || "message", data: this.#data.join("\n") };
      const hasData = this.#data.length > 0;
      this.lastId = this.#id;
      this.#event = "";
      this.#data = [];
      return hasData ? event : undefined;
    }
    const colon = line.search(/:|$/);
    const field = line.slice(0, colon);
    const value = line.slice(colon + 1).replace(/^ /, "");
    if (field === "event") this.#event = value;
    if (field === "id") this.#id = value;
    if (field === "retry" && /^\d+$/.test(value)) this.retryMs = Number(value);
    if (field === "data") this.#data.push(value);
    // No part of the standard, but some servers report a failure in no other way.
    return field === "error" ? { event: "error", data: value } : undefined;
  }
}
