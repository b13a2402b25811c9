/**
 * Turns a proposal into a call, or says what is wrong with it: first its structure, then whether
 * the tool exists, then the arguments. Whatever comes after the gate can trust `tool` and `input`.
 */

import { blaming, messageOf, type Refusal, refused } from "../../kernel/outcome.ts";
import type { Call, Proposal, Step } from "../../kernel/pipeline.ts";
import type { Registry } from "../../kernel/registry.ts";
import { didYouMean, suggest } from "../../kernel/suggest.ts";
import type { Tool } from "../../kernel/tool.ts";
import { isAnswer, stricter } from "../../kernel/tool.ts";
import type { AddedStep } from "../../loop/extension.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema, type Validator } from "../../schema/compile.ts";
import { type JsonObject, quote } from "../../schema/values.ts";
import { argumentText } from "../../session/messages.ts";
import { advise, ISSUES_SHOWN, suggestionsFor } from "./advice.ts";
import { JsonError } from "./json-reader.ts";
import { mend, readArguments } from "./repair.ts";
import { exampleOf, type Signature, signatureOf } from "./signature.ts";

/** In characters: some twenty times the longest turn that a model can write. */
export const LONGEST_ARGUMENTS = 10_000_000;
/** A mended string may hold a value with a string to mend in it, and so on, but not for long. */
const MENDING_ROUNDS = 4;
/** More names than this do not help a reader, and cost a model tokens. */
const NAMES_SHOWN = 20;

const VERDICT_SHAPE = 'a verdict is { step, verdict: "allow" | "ask" | "deny", reason }';

export type Checked = Pick<Call, "tool" | "input" | "repairs"> & { readonly ok: true };
export interface Stopped {
  readonly ok: false;
  readonly code: Refusal;
  readonly message: string;
  readonly suggestions: readonly string[];
}

/** Runs work that may never end, such as a stranger's regular expression. Throws if it overruns. */
export type Bounded = <T>(work: () => T) => T;

interface Compiled {
  readonly validate: Validator;
  readonly signature: Signature;
}

export class Gate {
  readonly #registry: Registry;
  readonly #bounded: Bounded;
  readonly #compiled = new WeakMap<Tool, Compiled>();

  /** Throws if a tool's schema is broken. */
  constructor(registry: Registry, bounded: Bounded = (work) => work()) {
    this.#registry = registry;
    this.#bounded = bounded;
    for (const tool of registry.list()) this.compile(tool);
  }

  readonly step: Step<Proposal, Call> = (call, next) => {
    const result = this.check(call);
    if (!result.ok) return Promise.resolve(refused(result.code, result.message));
    const { tool, input, repairs } = result;
    // Later steps copy the call, and a copy that adds no field is fifty times quicker on Node 20.
    const fields = { tool, input, repairs, verdict: undefined, attempt: undefined };
    return next(Object.assign({}, call, fields));
  };

  /** Wraps a step that someone added, so that what it passes on has been checked too. */
  recheckAfter(step: AddedStep): Step {
    return (call, next) => {
      const before = argumentText(call.input);
      return step({ ...call }, async (passed) => {
        const { name = call.name, input, signal = call.signal } = passed;
        if (name !== call.name) throw new Error("a step cannot pass a call on to another tool");
        // Anything but a deny or an ask lets a call run, so a misspelt one must not get by.
        if (passed.verdict !== undefined && !isAnswer(passed.verdict)) {
          throw new Error(VERDICT_SHAPE);
        }
        const verdict = stricter(call.verdict, passed.verdict);
        const text = argumentText(input);
        const result = this.check({ ...call, arguments: text });
        if (!result.ok) return refused(result.code, result.message);
        const repairs = text === before ? call.repairs : [...call.repairs, "rewritten by a step"];
        return next({ ...call, tool: result.tool, input: result.input, repairs, verdict, signal });
      });
    };
  }

  check(call: { id: unknown; name: unknown; arguments: string; by?: string }): Checked | Stopped {
    const { id, name } = call;
    if (typeof id !== "string" || id === "") return stop("malformed_call", "A call needs an id.");
    if (typeof name !== "string" || name === "") {
      return stop("malformed_call", "A call needs the name of a tool.");
    }
    const tool = this.#registry.get(name);
    if (!tool || (tool.undoFor && call.by !== "undo")) return this.#unknown(name);
    if (!this.#registry.isEnabled(name)) {
      return stop("unavailable", `${name} is disabled. Use another tool.`);
    }
    if (call.arguments.length > LONGEST_ARGUMENTS) {
      const problem = `are over ${LONGEST_ARGUMENTS} characters long. Send less at a time.`;
      return stop("malformed_arguments", `The arguments of ${name} ${problem}`);
    }
    try {
      const repairs: string[] = [];
      return this.#validate(tool, readArguments(call.arguments, repairs), repairs);
    } catch (error) {
      if (error instanceof JsonError) return stop("malformed_arguments", notJson(tool, error));
      const problem = `could not be checked: ${messageOf(error)}`;
      return stop("invalid_arguments", `The arguments of ${name} ${problem}`);
    }
  }

  /** Throws if the tool's schema is broken. */
  compile(tool: Tool): Compiled {
    let compiled = this.#compiled.get(tool);
    if (compiled) return compiled;
    const where = `The inputSchema of "${tool.name}" is broken`;
    compiled = blaming(where, () => compileInput(tool.inputSchema, this.#bounded));
    this.#compiled.set(tool, compiled);
    return compiled;
  }

  #validate(tool: Tool, input: JsonObject, repairs: string[]): Checked | Stopped {
    const { validate, signature } = this.compile(tool);
    const inventions = signature.inventions(input);
    if (inventions.length > 0) return invented(tool, inventions, signature.names, input);

    let issues = validate(input);
    for (let round = 0; issues.length > 0 && round < MENDING_ROUNDS; round++) {
      const mended = issues.flatMap((issue) => mend(input, issue, signature.required) ?? []);
      if (mended.length === 0) break;
      for (const repair of mended) repairs.push(repair);
      issues = validate(input);
    }
    if (issues.length === 0) return { ok: true, tool, input, repairs };
    const message = `The arguments of ${tool.name} do not fit. ${advise(issues, input)}`;
    return stop("invalid_arguments", message, suggestionsFor(issues, input));
  }

  #unknown(name: string): Stopped {
    const names = this.#registry.names();
    const hint = didYouMean(name, names) || ` The tools are: ${list(names)}.`;
    return stop("unknown_tool", `There is no tool ${quote(name)}.${hint}`, suggest(name, names));
  }
}

/** The keywords by which a small input can take a long time to check. */
const MAY_BE_SLOW = /"(pattern|patternProperties|\$ref|\$dynamicRef)":/;

function compileInput(schema: Schema, bounded: Bounded): Compiled {
  const validate = compileSchema(schema, { assertFormats: true });
  const signature = signatureOf(schema);
  if (!MAY_BE_SLOW.test(JSON.stringify(schema))) return { validate, signature };
  const inventions = (input: JsonObject): string[] => bounded(() => signature.inventions(input));
  return {
    validate: (value) => bounded(() => validate(value)),
    signature: { ...signature, inventions },
  };
}

function invented(
  tool: Tool,
  inventions: readonly string[],
  names: readonly string[],
  input: JsonObject,
): Stopped {
  const unused = names.filter((name) => !Object.hasOwn(input, name));
  const shown = inventions.slice(0, ISSUES_SHOWN);
  const problems = shown.map(
    (name) => `${tool.name} has no argument ${quote(name)}.${didYouMean(name, unused)}`,
  );
  const suggestions = shown.flatMap((name) => suggest(name, unused));
  return stop("invalid_arguments", `${problems.join(" ")} It takes: ${list(names)}.`, suggestions);
}

function notJson(tool: Tool, { message, position }: JsonError): string {
  const where = position > 0 ? ` at character ${position + 1}` : "";
  const example = JSON.stringify(exampleOf(tool.inputSchema));
  const problem = `The arguments of ${tool.name} are not one JSON object${where}: ${message}.`;
  return `${problem} For example: ${example}`;
}

function list(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ", …" : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more || "none";
}

function stop(code: Refusal, message: string, suggestions: readonly string[] = []): Stopped {
  return { ok: false, code, message, suggestions };
}
