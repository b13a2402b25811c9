/**
 * Another loop takes a call in two steps: "does it need approval?", and then "run it". The first step
 * may only record a question, and the second may approve only a question that the first recorded.
 * The journal joins the two, so days and a restart can lie between them.
 */

import { destinationOf, valuesIn } from "../../governance/flow/destinations.ts";
import { Flow } from "../../governance/flow/index.ts";
import type { CallResult } from "../../governance/program.ts";
import type { Tool } from "../../kernel/tool.ts";
import { jsonIn } from "../../schema/loose.ts";
import { canonical, isObject } from "../../schema/values.ts";
import { Ids } from "../../session/own-ids.ts";
import { internalsOf, type Session } from "../../session/session.ts";
import type { Loans, Report } from "./tools.ts";

export interface ForeignCall {
  readonly name: string;
  /** The provider's id. Some providers use the same one in every turn. */
  readonly callId: string;
  /** The arguments, as JSON. */
  readonly text: string;
  /** Whether the library holds a person's approval of it. */
  readonly isApproved: boolean;
}

/** A prompt, or a conversation in either library's form. */
export type Conversation = string | readonly object[];

const NOT_ASKED = "it needs approval, and nobody was asked. Make the same call again to ask.";

export class Bridge {
  readonly #session: Session;
  readonly #loans: Loans;
  /** Calls whose question showed only when they were to run. It is asked when they come again. */
  readonly #missed = new Set<string>();

  constructor(session: Session, loans: Loans) {
    this.#session = session;
    this.#loans = loans;
  }

  /** Records what the user's own messages name, so that it vouches. */
  async hear(conversation: Conversation): Promise<void> {
    await this.#session.recover();
    const { record } = internalsOf(this.#session);
    const values = new Set(userTexts(conversation).flatMap(valuesIn));
    const vouched = [...values].filter(
      (value) => destinationOf(value) && !record.state.of(Flow).isVouchedFor(value),
    );
    if (vouched.length > 0) record.emit({ type: "flow_noted", vouched });
  }

  /** `asks` is the answer of the tool's own `needsApproval`. */
  async needsApproval(call: ForeignCall, asks: boolean): Promise<boolean> {
    const session = this.#session;
    if (call.isApproved) return true;
    // Here a question is asked or refused at once, and never waits.
    const { kernel, record } = internalsOf(session);
    if (kernel.options.ask || record.unattended) return asks;
    const isExpected = asks || this.#missed.delete(keyOf(call));
    const { verdict } = await session.explain(call.name, call.text, "client");
    if (!isExpected && verdict !== "ask") return false;
    const { id } = this.#idsOf(call);
    this.#loans.set(id, { asks });
    const asking = session.call(call.name, call.text, { by: "client", id });
    const { status } = await asking.finally(() => this.#loans.delete(id));
    return asks || status === "waiting";
  }

  /** Returns what the model may see. An approval that comes twice gets the first result again. */
  async execute(call: ForeignCall, run: Tool["run"], signal?: AbortSignal): Promise<unknown> {
    const session = this.#session;
    const ids = this.#idsOf(call);
    const asked = call.isApproved ? ids.earlier : undefined;
    const id = asked ?? ids.id;
    const isLender = !this.#loans.has(id);
    if (isLender) this.#loans.set(id, { run });
    try {
      if (asked) await session.approve(id, { signal });
      const result = await session.call(call.name, call.text, { by: "client", id, signal });
      if (result.status !== "waiting") return shown(result);
      this.#missed.add(keyOf(call));
      return shown(await session.reject(id, { by: "Bridle", reason: NOT_ASKED }));
    } finally {
      if (isLender) this.#loans.delete(id);
    }
  }

  /** Closes each waiting call of this tool for which `rejectionOf` finds a rejection. */
  async closeRejected(
    name: string,
    rejectionOf: (callId: string) => { reason?: string } | undefined,
  ): Promise<void> {
    for (const { tool, callId: id } of this.#session.pending()) {
      const callId = tool === name ? /:([^:]*):\d+$/.exec(id)?.[1] : undefined;
      const rejection = callId !== undefined && rejectionOf(decodeURIComponent(callId));
      if (rejection) await this.#session.reject(id, { reason: rejection.reason });
    }
  }

  /** Our ids count the uses of the provider's. `id` is unused; `earlier` is the latest equal call. */
  #idsOf(call: ForeignCall): { id: string; earlier?: string } {
    const { named } = internalsOf(this.#session).record.root.state.of(Ids);
    let earlier: string | undefined;
    for (let use = 1; ; use++) {
      const id = `${this.#session.name}:${encodeURIComponent(call.callId)}:${use}`;
      const known = named.get(id);
      if (!known && !this.#loans.has(id)) return { id, earlier };
      if (!known || !call.isApproved) continue;
      if (keyOf({ name: known.name, text: known.arguments }) === keyOf(call)) earlier = id;
    }
  }
}

function keyOf({ name, text }: { name: string; text: string }): string {
  return canonical([name, jsonIn(text) ?? text]);
}

/** `value` is unmasked and uncut, so it only tells whether `output` is JSON. */
function shown({ status, code, output, value }: CallResult): unknown {
  const report = { bridle: status, code, message: output } as Report;
  if (status !== "ok") return report;
  if (value === undefined || value === null) return value;
  return typeof value === "string" ? output : (jsonIn(output) ?? report);
}

function userTexts(conversation: Conversation): string[] {
  if (typeof conversation === "string") return [conversation];
  if (!Array.isArray(conversation)) {
    throw new Error("Give the user's prompt as a string, or the messages as an array.");
  }
  return conversation
    .flatMap((message) => (isObject(message) && message.role === "user" ? message.content : []))
    .map((part) => (isObject(part) ? part.text : part))
    .filter((text) => typeof text === "string");
}
