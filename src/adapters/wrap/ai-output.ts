/**
 * A tool's `toModelOutput` decides what the model sees, and it cannot read JSON that was cut. So for
 * such a tool the order is: mask the result, convert it, and then mask and cut what it became.
 */

import { jsonIn } from "../../schema/loose.ts";
import { isObject } from "../../schema/values.ts";
import { type Display, type Ended, isReport, type Report, shown } from "./results.ts";

type Convert = (options: { readonly output: unknown }) => unknown;

const NOT_WHOLE: Report = {
  bridle: "ok",
  message: "The call succeeded. Its result was cut or changed, so it cannot be shown.",
};

export class ModelOutput {
  readonly #convert: Convert;
  readonly #display: Display;
  /** The loop gets plain JSON. This has the value behind each such result, with its dates. */
  readonly #values = new Map<unknown, unknown>();

  constructor(convert: Convert, display: Display) {
    this.#convert = convert;
    this.#display = display;
  }

  /** What `execute` returns. A report never holds data that was not converted. */
  resultOf(ended: Ended): unknown {
    const whole = this.#whole(ended);
    if (whole !== undefined) return whole;
    const result = shown(ended);
    return ended.status === "ok" && isReport(result) ? NOT_WHOLE : result;
  }

  async toModelOutput(options: { readonly output: unknown }): Promise<unknown> {
    const { output } = options;
    if (isReport(output)) return { type: "text", value: output.message };
    const converted = await this.#convert({
      ...options,
      output: this.#values.get(output) ?? output,
    });
    return fitted(converted, this.#display);
  }

  /** Returns `undefined` if a step has changed the output, or only the journal's text is left. */
  #whole({ status, output, value, isText }: Ended): unknown {
    if (status !== "ok" || value === undefined) return undefined;
    const { show, room } = this.#display;
    const text = isText ? String(value) : (JSON.stringify(value) ?? "");
    if (show(text, room) !== output) return undefined;
    const masked = show(text);
    if (isText) return masked;
    const json = jsonIn(masked);
    if (json) this.#values.set(json, masked === text ? value : withDates(json, value));
    return json;
  }
}

/** A copy of `json` that has a date wherever `value` has one. */
function withDates(json: unknown, value: unknown): unknown {
  if (value instanceof Date) return value;
  const inner = (each: unknown, key: string | number): unknown =>
    withDates(each, Object(value)[key]);
  if (Array.isArray(json)) return json.map(inner);
  if (!isObject(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, each]) => [key, inner(each, key)]));
}

/** Masks and cuts each form of output that the library has. A picture passes as it is. */
function fitted(converted: unknown, { show, room }: Display): unknown {
  if (!isObject(converted) || converted.value === undefined) return converted;
  const { type, value } = converted;
  if (type === "content" && Array.isArray(value)) {
    const texts = value.filter((part) => part.type === "text");
    const length = texts.reduce((sum, { text }) => sum + text.length, 0);
    const most = length > room ? Math.floor(room / texts.length) : room;
    const parts = value.map((part) =>
      part.type === "text" ? { ...part, text: show(part.text, most) } : part,
    );
    return { ...converted, value: parts };
  }
  if (typeof value === "string") return { ...converted, value: show(value, room) };
  const text = show(JSON.stringify(value), room);
  const json = jsonIn(text);
  if (json !== undefined) return { ...converted, value: json };
  return { ...converted, type: type === "error-json" ? "error-text" : "text", value: text };
}
