/** Splits a stream into lines, in bounded memory: one endless line must not exhaust it. */
import fs from "node:fs";

/**
 * Yields the lines that each chunk completes, without their endings. A line of more than `most`
 * characters is cut to `most + 1`, so that the caller can tell.
 */
export async function* lineBatches(
  chunks: AsyncIterable<string>,
  most: number,
): AsyncGenerator<string[]> {
  let partial = "";
  const trim = (line: string): string => line.slice(0, most + 1).replace(/\r$/, "");
  for await (const chunk of chunks) {
    const [first = "", ...rest] = chunk.split("\n");
    if (partial.length <= most) partial += first;
    if (rest.length === 0) continue;
    const lines = [partial, ...rest];
    partial = lines.pop() ?? "";
    yield lines.map(trim);
  }
  if (partial !== "") yield [trim(partial)];
}

export async function* linesOf(
  chunks: AsyncIterable<string>,
  most: number,
): AsyncGenerator<string> {
  for await (const batch of lineBatches(chunks, most)) yield* batch;
}

const CHUNK_BYTES = 256 * 1024;

/** Reads the bytes of a file from `start` up to `end`, a piece at a time. */
export function* chunksOf(path: string, start = 0, end = Infinity): Generator<Buffer> {
  const file = fs.openSync(path, "r");
  try {
    const last = Math.min(end, fs.fstatSync(file).size);
    for (let at = start; at < last; ) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, last - at));
      const size = fs.readSync(file, chunk, 0, chunk.length, at);
      if (size === 0) return;
      at += size;
      yield chunk.subarray(0, size);
    }
  } finally {
    fs.closeSync(file);
  }
}

/** Yields each line without its line break, and its `size` with it. The last may have none. */
export function* byteLines(chunks: Iterable<Buffer>): Generator<{ line: Buffer; size: number }> {
  const pieces: Buffer[] = [];
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      const last = chunk.subarray(start, end);
      const line = pieces.length > 0 ? Buffer.concat([...pieces.splice(0), last]) : last;
      yield { line, size: line.length + 1 };
      start = end + 1;
    }
    if (start < chunk.length) pieces.push(chunk.subarray(start));
  }
  const line = Buffer.concat(pieces);
  if (line.length > 0) yield { line, size: line.length };
}
