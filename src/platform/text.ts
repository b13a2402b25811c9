/** Reads a text file as editors really save it: with a BOM, in UTF-16, with any line ending. */

import { readFileSync, statSync } from "node:fs";
import { describeFileError } from "./errors.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** Enough of a file's start to tell text from binary by, as git does. */
const SAMPLE_BYTES = 8_000;

/** Goes by the BOM. Returns `undefined` for a binary file. */
export function encodingOf(bytes: Uint8Array): Encoding | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const [a, b, c, d] = sample;
  // With two more zeros, the same mark means UTF-32.
  if (a === 0xff && b === 0xfe) return c === 0 && d === 0 ? undefined : "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  return sample.includes(0) ? undefined : "utf-8";
}

/** Bytes that are not valid become replacement characters, so never write the result back. */
export function decode(bytes: Uint8Array, encoding = encodingOf(bytes)): string {
  return new TextDecoder(encoding).decode(bytes);
}

/** Whether `decode` loses nothing. */
export function isText(bytes: Uint8Array): boolean {
  try {
    new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** A user names these on purpose, as in `--config <(…)`. No file of a workspace has such a path. */
const STREAM = /^\/(dev\/(null|stdin)|(dev|proc\/self)\/fd\/\d+)$/;

/** Throws for a pipe or a device. A repository can hold a symlink to one, and it may never end. */
export function readBytes(path: string): Buffer {
  if (STREAM.test(path)) return readFileSync(path);
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Error("it is a folder");
  if (!stats.isFile()) throw new Error("it is a pipe or a device, and must be a regular file");
  // Some files in /proc claim to be regular and empty, and never end either.
  return stats.size === 0 ? Buffer.alloc(0) : readFileSync(path);
}

/** The text of a file that a user wrote, with `\n` endings. Throws, naming the file and the cause. */
export function readText(path: string): string {
  let bytes: Buffer;
  try {
    bytes = readBytes(path);
  } catch (error) {
    throw new Error(`${path} cannot be read: ${describeFileError(error)}.`);
  }
  // Guessing at a legacy encoding could change a rule's path without anyone noticing.
  if (encodingOf(bytes) && isText(bytes)) return decode(bytes).replace(/\r\n?/g, "\n");
  throw new Error(`${path} is not UTF-8 text, or UTF-16 text with a BOM. Save it as UTF-8.`);
}
