/** Splits a stream into lines, in bounded memory: one endless line must not exhaust it. */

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
