/**
 * Turns a proposal into a call, or says what is wrong with it: first its structure, then whether
 * the tool exists, then the arguments. Whatever comes after the gate can trust `tool` and `input`.
 */

import { messageOf, type Refusal, refused } from "../outcome.ts";
import type { Step } from "./step.ts";
import type { Registry } from "../registry.ts";
import { didYouMean, suggest } from "../suggest.ts";
import type { Tool } from "../tool.ts";
import { type JsonObject, quote } from "../../schema/values.ts";
import type { Proposal } from "./report.ts";
import type { Call } from "./call.ts";
import { advise, ISSUES_SHOWN, suggestionsFor } from "../advice.ts";
import type { Compiled } from "../../governance/gate/compile.ts";
import { JsonError } from "../../governance/repair/json-reader.ts";
import { mend, readArguments } from "../../governance/repair/repair.ts";
import { exampleOf } from "../../schema/signature.ts";

/** In characters: some twenty times the longest turn that a model can write. */
export const LONGEST_ARGUMENTS = 10_000_000;
/** A repair can expose a nested value that needs a repair too. This limits how deep that goes. */
const MENDING_ROUNDS = 4;
/** More names than this do not help a reader, and cost a model tokens. */
const NAMES_SHOWN = 20;

export type Checked = Pick<Call, "tool" | "compiled" | "input" | "repairs"> & { readonly ok: true };
export interface Stopped {
  readonly ok: false;
  readonly code: Refusal;
  readonly message: string;
  readonly suggestions: readonly string[];
}

export class Gate {
  readonly #registry: Registry<Compiled>;

  constructor(registry: Registry<Compiled>) {
    this.#registry = registry;
  }

  readonly step: Step<Proposal, Call> = async (proposal, next) => {
    const checked = this.check(proposal);
    return checked.ok ? next(callOf(proposal, checked)) : refused(checked.code, checked.message);
  };

  /** Someone may disable, remove or replace a tool while a call of it waits. */
  readonly recheck: Step<Call> = async (call, next) => {
    const { name, tool } = call;
    if (!this.#registry.isEnabled(name)) return refused("unavailable", disabled(name));
    if (this.#registry.get(name) === tool) return next(call);
    return refused("not_run", `${name} was replaced while this call waited. Call it again.`);
  };

  check(call: { id: unknown; name: unknown; arguments: string; by?: string }): Checked | Stopped {
    const { id, name } = call;
    if (typeof id !== "string" || id === "") return stop("malformed_call", "A call needs an id.");
    if (typeof name !== "string" || name === "") {
      return stop("malformed_call", "A call needs the name of a tool.");
    }
    const tool = this.#registry.get(name);
    const compiled = this.#registry.compiled(name);
    if (!tool || !compiled || (tool.undoFor && call.by !== "undo")) return this.#unknown(name);
    if (!this.#registry.isEnabled(name)) return stop("unavailable", disabled(name));
    if (call.arguments.length > LONGEST_ARGUMENTS) {
      const problem = `are over ${LONGEST_ARGUMENTS} characters long. Send less at a time.`;
      return stop("malformed_arguments", `The arguments of ${name} ${problem}`);
    }
    try {
      const repairs: string[] = [];
      return this.#validate(tool, compiled, readArguments(call.arguments, repairs), repairs);
    } catch (error) {
      if (error instanceof JsonError) return stop("malformed_arguments", notJson(tool, error));
      const problem = `could not be checked: ${messageOf(error)}`;
      return stop("invalid_arguments", `The arguments of ${name} ${problem}`);
    }
  }

  #validate(
    tool: Tool,
    compiled: Compiled,
    input: JsonObject,
    repairs: string[],
  ): Checked | Stopped {
    const { validateInput: validate, signature } = compiled;
    const inventions = signature.inventions(input);
    if (inventions.length > 0) return invented(tool, inventions, signature.names, input);

    let issues = validate(input);
    for (let round = 0; issues.length > 0 && round < MENDING_ROUNDS; round++) {
      const mended = issues.flatMap((issue) => mend(input, issue, signature.required) ?? []);
      if (mended.length === 0) break;
      for (const repair of mended) repairs.push(repair);
      issues = validate(input);
    }
    if (issues.length === 0) return { ok: true, tool, compiled, input, repairs };
    const message = `The arguments of ${tool.name} do not fit. ${advise(issues, input)}`;
    return stop("invalid_arguments", message, suggestionsFor(issues, input));
  }

  #unknown(name: string): Stopped {
    const names = this.#registry.names();
    const hint = didYouMean(name, names) || ` The tools are: ${list(names)}.`;
    return stop("unknown_tool", `There is no tool ${quote(name)}.${hint}`, suggest(name, names));
  }
}

/**
 * A call as it leaves the gate. Later steps pass on copies with the last five fields changed.
 * Built with spreads, it would make a whole turn about a third slower.
 */
function callOf(
  { id, name, arguments: text, by, session, signal, parent }: Proposal,
  { tool, compiled, input, repairs }: Checked,
): Call {
  return {
    id,
    name,
    arguments: text,
    by,
    session,
    signal,
    parent,
    tool,
    compiled,
    input,
    repairs,
    parsed: undefined,
    verdicts: [],
    approved: false,
    waited: false,
    isRetry: false,
  };
}

function disabled(name: string): string {
  return `${name} is disabled. Use another tool.`;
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
