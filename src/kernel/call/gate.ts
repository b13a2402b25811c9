/**
 * Turns a proposal into a call, or says what is wrong with it: first its structure, then whether
 * the tool exists, then the arguments. Whatever comes after the gate can trust `tool` and `input`.
 * Lesson 4.
 */
import { type Bounded, boundFor } from "../../schema/bounded.ts";
import type { Issue, Schema } from "../../schema/check.ts";
import { compileSchema, type Validator } from "../../schema/compile.ts";
import { exampleOf, type Signature, signatureOf } from "../../schema/signature.ts";
import { plainSchema } from "../../schema/standard.ts";
import { describe, isObject, type JsonObject, quote } from "../../schema/values.ts";
import { advise, ISSUES_SHOWN, suggestionsFor } from "../advice.ts";
import { blaming, messageOf, type Refusal, refused } from "../outcome.ts";
import { NOT_JSON } from "../record/messages.ts";
import type { Registry } from "../registry.ts";
import { didYouMean, suggest } from "../suggest.ts";
import type { Tool } from "../tool.ts";
import type { Call, Proposal } from "./call.ts";
import type { Step } from "./step.ts";

/** In characters: some twenty times the longest turn that a model can write. */
export const LONGEST_ARGUMENTS = 10_000_000;
/** More names than this do not help a reader, and cost a model tokens. */
const NAMES_SHOWN = 20;

export type Checked = Pick<Call, "tool" | "input" | "repairs"> & { readonly ok: true };
export interface Stopped {
  readonly ok: false;
  readonly code: Refusal;
  readonly message: string;
  readonly suggestions: readonly string[];
}

/** A tool, with its schema made ready for the gate. */
export interface Compiled extends Signature {
  readonly tool: Tool;
  readonly onlyFor?: string;
  readonly validate: Validator;
}

/** How the gate reads arguments. A reader that mends something adds that to `repairs`. */
export interface Reader {
  /** Throws a `SyntaxError` unless the text is one JSON object. It may have a `position`. */
  read(text: string, repairs: string[]): JsonObject;
  /** Returns what is wrong with `input`. */
  check(input: JsonObject, compiled: Compiled, repairs: string[]): Issue[];
}

const STRICT: Reader = {
  read(text) {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
    throw new SyntaxError(`they are ${describe(value)}`);
  },
  check: (input, { validate }) => validate(input),
};

export class Gate {
  readonly reader: Reader;
  readonly #tools: Registry<Compiled>;

  constructor(tools: Registry<Compiled>, reader = STRICT) {
    this.#tools = tools;
    this.reader = reader;
  }

  readonly step: Step<Proposal, Call> = (proposal, next) => {
    const checked = this.check(proposal);
    if (!checked.ok) return Promise.resolve(refused(checked.code, checked.message));
    const { id, name, arguments: text, by, session, signal, parent, outer } = proposal;
    const { tool, input, repairs } = checked;
    const origin = { by, session, signal, parent, outer };
    return next({ id, name, arguments: text, tool, input, repairs, verdicts: [], ...origin });
  };

  /** Someone may disable, remove or replace a tool while a call of it waits. */
  readonly recheck: Step<Call> = (call, next) => {
    const { name, tool } = call;
    if (!this.#tools.isEnabled(name)) return Promise.resolve(refused("unavailable", off(name)));
    if (this.#tools.get(name) === tool) return next(call);
    const problem = `${name} was replaced while this call waited. Call it again.`;
    return Promise.resolve(refused("not_run", problem));
  };

  check(call: { id: unknown; name: unknown; arguments: string; by?: string }): Checked | Stopped {
    const { id, name, arguments: text, by } = call;
    if (typeof id !== "string" || id === "") return stop("malformed_call", "A call needs an id.");
    if (typeof name !== "string" || name === "") {
      return stop("malformed_call", "A call needs the name of a tool.");
    }
    const compiled = this.#tools.compiled(name);
    if (!compiled || (compiled.onlyFor && compiled.onlyFor !== by)) return this.#unknown(name);
    if (!this.#tools.isEnabled(name)) return stop("unavailable", off(name));

    const wrong = (code: Refusal, problem: string): Stopped =>
      stop(code, `The arguments of ${name} ${problem}`);
    if (text.startsWith(NOT_JSON)) {
      return wrong("malformed_arguments", `cannot be written as JSON ${text}. Send plain data.`);
    }
    if (text.length > LONGEST_ARGUMENTS) {
      const problem = `are over ${LONGEST_ARGUMENTS} characters long. Send less at a time.`;
      return wrong("malformed_arguments", problem);
    }
    try {
      return this.#validate(compiled, text);
    } catch (error) {
      return error instanceof SyntaxError
        ? wrong("malformed_arguments", notJson(compiled.tool, error))
        : wrong("invalid_arguments", `could not be checked: ${messageOf(error)}`);
    }
  }

  #validate(compiled: Compiled, text: string): Checked | Stopped {
    const { tool } = compiled;
    const repairs: string[] = [];
    const input = this.reader.read(text, repairs);
    const inventions = compiled.inventions(input);
    if (inventions.length > 0) return invented(compiled, inventions, input);
    const issues = this.reader.check(input, compiled, repairs);
    if (issues.length === 0) return { ok: true, tool, input, repairs };
    const message = `The arguments of ${tool.name} do not fit. ${advise(issues, input)}`;
    return stop("invalid_arguments", message, suggestionsFor(issues, input));
  }

  #unknown(name: string): Stopped {
    const names = this.#tools.names();
    const hint = didYouMean(name, names) || ` The tools are: ${list(names)}.`;
    return stop("unknown_tool", `There is no tool ${quote(name)}.${hint}`, suggest(name, names));
  }
}

/** It runs when a tool is registered, so a broken schema throws early. */
export function compileTool(tool: Tool, bounded?: Bounded, checked?: Schema): Compiled {
  return blaming(`The inputSchema of "${tool.name}" is broken`, () => {
    const schema = plainSchema(checked ?? tool.inputSchema);
    const validate = compileSchema(schema, { assertFormats: true });
    const signature = signatureOf(schema);
    const bound = boundFor(schema, bounded);
    if (!bound) return { ...signature, tool, validate };
    const inventions: Compiled["inventions"] = (input) => bound(() => signature.inventions(input));
    return { ...signature, tool, inventions, validate: (value) => bound(() => validate(value)) };
  });
}

function invented({ tool, names }: Compiled, inventions: string[], input: JsonObject): Stopped {
  const unused = names.filter((name) => !Object.hasOwn(input, name));
  const shown = inventions.slice(0, ISSUES_SHOWN);
  const problems = shown.map(
    (name) => `${tool.name} has no argument ${quote(name)}.${didYouMean(name, unused)}`,
  );
  const suggestions = shown.flatMap((name) => suggest(name, unused));
  return stop("invalid_arguments", `${problems.join(" ")} It takes: ${list(names)}.`, suggestions);
}

function notJson(tool: Tool, { message, position }: Error & { position?: number }): string {
  const where = position ? ` at character ${position + 1}` : "";
  const example = JSON.stringify(exampleOf(tool.inputSchema));
  return `are not one JSON object${where}: ${message}. For example: ${example}`;
}

function off(name: string): string {
  return `${name} is disabled. Use another tool.`;
}

function list(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ", …" : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more || "none";
}

function stop(code: Refusal, message: string, suggestions: readonly string[] = []): Stopped {
  return { ok: false, code, message, suggestions };
}
