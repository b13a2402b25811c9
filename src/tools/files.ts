/** What the file tools share: reading lines in bounded memory, and failing in plain words. */

import { statSync } from "node:fs";
import { open, stat } from "node:fs/promises";
import { keyMask } from "../governance/private-keys.ts";
import { ToolFailure } from "../kernel/outcome.ts";
import { codeOf, describeFileError } from "../platform/errors.ts";
import { lineBatches } from "../platform/lines.ts";
import { encodingOf, readBytes } from "../platform/text.ts";
import { CHANGING } from "./guards.ts";

export const PATH = { type: "string", minLength: 1 } as const;

export const WRITING = {
  ...CHANGING,
  timeoutMs: 30_000,
  access: ({ path }: { path: string }) => ({ writes: [path] }),
} as const;

/** A longer line is searched and shown only this far. */
export const LONGEST_LINE = 1_000_000;
const CHUNK_BYTES = 64 * 1024;

/** A missing file is an answer for the model to act on, and no reason to open the tool's breaker. */
export async function onFile<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  if (path.includes("\0")) throw new ToolFailure("file_error", "A path cannot hold a NUL.");
  try {
    return await work();
  } catch (error) {
    const code = codeOf(error) ?? "";
    if (!/^E[A-Z]+$/.test(code)) throw error;
    const message = `${path}: ${describeFileError(error)}.`;
    throw new ToolFailure(code === "ENOENT" ? "not_found" : "file_error", message);
  }
}

/**
 * Fails for a folder, a device or a pipe (which would never end), and for a binary file.
 * Private keys are masked here, because a line of one cannot be recognised once it stands alone.
 */
export async function* fileLines(
  real: string,
  path: string,
  signal: AbortSignal,
): AsyncGenerator<string[]> {
  const stats = await stat(real);
  if (!stats.isFile()) throw notAFile(path, stats.isDirectory());
  const mask = keyMask();
  for await (const lines of lineBatches(textChunks(real, path, stats.size, signal), LONGEST_LINE)) {
    yield lines.map((line) => mask(line.length > LONGEST_LINE ? `${line}…` : line));
  }
}

export function notAFile(path: string, isFolder: boolean): ToolFailure {
  const what = isFolder ? "a folder. Use list_files to see what is in it" : "not a regular file";
  return new ToolFailure("not_a_file", `${path} is ${what}.`);
}

export function binaryFile(path: string, size: number): ToolFailure {
  return new ToolFailure("binary", `${path} is a binary file of ${size} bytes, not text.`);
}

async function* textChunks(
  real: string,
  path: string,
  size: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const file = await open(real);
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for (;;) {
      signal.throwIfAborted();
      const bytes = buffer.subarray(0, (await file.read(buffer)).bytesRead);
      if (!decoder) {
        const encoding = encodingOf(bytes);
        if (!encoding) throw binaryFile(path, size);
        decoder = new TextDecoder(encoding);
      }
      yield decoder.decode(bytes, { stream: bytes.length > 0 });
      if (bytes.length === 0) return;
    }
  } finally {
    await file.close();
  }
}

/** A file is changed in memory, and a model has no business with a larger one. */
export const LARGEST_EDIT = 64 * 1024 * 1024;

/** Gives nothing if there is no such file. */
export function bytesOf(real: string, path: string): Buffer | undefined {
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw notAFile(path, stats.isDirectory());
  if (stats && stats.size > LARGEST_EDIT) {
    throw new ToolFailure("too_large", `${path} is over ${LARGEST_EDIT} bytes. Use a command.`);
  }
  return stats && readBytes(real);
}
