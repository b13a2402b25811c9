/** What the file tools share: reading lines in bounded memory, and failing in plain words. */

import { closeSync, constants, existsSync, openSync, readSync, statSync } from "node:fs";
import { open, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Allowance } from "../../governance/extensions/index.ts";
import type { Places } from "../../governance/paths/places.ts";
import { createMask, keyMask, type Mask, type Masking } from "../../governance/secrets/index.ts";
import { ToolFailure } from "../../kernel/outcome.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { codeOf, describeFileError } from "../../platform/errors.ts";
import { lineBatches } from "../../platform/lines.ts";
import { decode, encodingOf, readBytes } from "../../platform/text.ts";
import { toWholeWord } from "../../schema/words.ts";
import { CHANGING } from "./guards.ts";
import { likeness, spelt } from "./names.ts";

export const PATH = { type: "string", minLength: 1 } as const;

export const WRITING = {
  ...CHANGING,
  timeoutMs: 30_000,
  access: ({ path }: { path: string }) => ({ writes: [path] }),
} as const;

/** A longer line is searched and shown only this far. */
export const LONGEST_LINE = 1_000_000;
const CHUNK_BYTES = 64 * 1024;

/** The harness's mask, for a tool that has to cut a text itself. */
export function maskOf(context: ToolContext & Masking): Mask {
  return context.mask ?? createMask();
}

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
 * The real path. Fails if it is missing and a name that looks the same exists. That name is only
 * suggested, because the rules judged the call by the name that it gave.
 */
export function locate(places: Places, path: string, { mayRead }: Allowance): string {
  const real = places.resolve(path);
  const twin = real.split("/").reduce((folder, name) => {
    const others = existsSync(join(folder, name)) ? [] : places.list(folder);
    return join(folder, others.find((other) => likeness(other) === likeness(name)) ?? name);
  }, "/");
  if (twin === real || !mayRead(twin)) return real;
  const problem = `${path} differs from an existing name only in spaces, brackets or Unicode form.`;
  const meant = spelt(relative(places.workspace, twin));
  throw new ToolFailure("not_found", `${problem} Did you mean ${meant}?`);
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
    yield lines.map((line) => mask(line.length > LONGEST_LINE ? `${toWholeWord(line)}…` : line));
  }
}

const shared = Buffer.allocUnsafe(CHUNK_BYTES);

/** Waiting for a small file costs more than reading it. Any other file returns `undefined`. */
export function smallText(real: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(real, constants.O_RDONLY | constants.O_NONBLOCK);
    const bytes = shared.subarray(0, readSync(file, shared, 0, CHUNK_BYTES, null));
    const encoding = encodingOf(bytes);
    if (!encoding) return "";
    const text = decode(bytes, encoding);
    return readSync(file, shared, 0, 1, null) === 0 ? text : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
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

export function refuseLarge(what: string, size: number): void {
  if (size <= LARGEST_EDIT) return;
  throw new ToolFailure("too_large", `${what} is over ${LARGEST_EDIT} bytes. Use a command.`);
}

/** Gives nothing if there is no such file. */
export function bytesOf(real: string, path: string): Buffer | undefined {
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw notAFile(path, stats.isDirectory());
  refuseLarge(path, stats?.size ?? 0);
  return stats && readBytes(real);
}
