/**
 * A result's `value` is neither masked nor cut, so another loop must not get it. That loop gets the
 * text that Bridle would show its own model, read back into a value, or else a report.
 */

import type { CallResult } from "../../governance/program.ts";
import { jsonIn } from "../../schema/loose.ts";
import { isObject } from "../../schema/values.ts";

/** Takes the place of a result that was refused, broke, or is too long to stay JSON. */
export interface Report {
  readonly bridle: "refused" | "failed" | "error" | "ok";
  readonly code?: string;
  readonly message: string;
}

/** A call that has ended. If it ended earlier, `value` is only what the journal kept. */
export interface Ended extends Pick<CallResult, "status" | "code" | "output" | "value"> {
  /** Whether the tool returned a string. */
  readonly isText: boolean;
}

/** How a session shows one tool's texts to a model. */
export interface Display {
  /** In characters. */
  readonly room: number;
  /** Masks, and then cuts to `most` characters. */
  show(text: string, most?: number): string;
}

/** The result as Bridle shows it: masked and cut. */
export function shown({ status, code, output, value, isText }: Ended): unknown {
  const report = { bridle: status, code, message: output } as Report;
  if (status !== "ok") return report;
  if (isText) return output;
  if (value === null) return value;
  return output === "" ? undefined : (jsonIn(output) ?? report);
}

const STATUSES: readonly unknown[] = ["refused", "failed", "error", "ok"];

/** It goes by shape, because the library may have stored the result as JSON. */
export function isReport(output: unknown): output is Report {
  return isObject(output) && STATUSES.includes(output.bridle) && typeof output.message === "string";
}
