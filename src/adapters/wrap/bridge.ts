/**
 * Another loop takes a call in two steps: "does it need approval?", and then "run it". The first step
 * may only record a question, and the second may approve only a question that the first recorded.
 * The journal joins the two, so days and a restart can lie between them.
 */

import { destinationOf, valuesIn } from "../../governance/flow/destinations.ts";
import { Flow } from "../../governance/flow/index.ts";
import type { CallResult } from "../../governance/program.ts";
import type { Proposal } from "../../kernel/call/call.ts";
import { rule } from "../../kernel/call/judge.ts";
import type { Answer } from "../../kernel/outcome.ts";
import type { Question } from "../../kernel/record/events.ts";
import type { Tool } from "../../kernel/tool.ts";
import { jsonIn } from "../../schema/loose.ts";
import { canonical, isObject } from "../../schema/values.ts";
import { Ids } from "../../session/own-ids.ts";
import { internalsOf, type Session } from "../../session/session.ts";
import { withdraw } from "../../session/waiting.ts";
import { holding, type SessionSource } from "./hold.ts";
import type { Display, Ended } from "./results.ts";
import type { Loan, Loans } from "./tools.ts";

export interface ForeignCall {
  readonly name: string;
  /** The provider's id. Some providers use the same one in every turn. */
  readonly callId: string;
  /** The arguments, as JSON. */
  readonly text: string;
  /** Whether the library holds a person's approval of it. */
  readonly isApproved: boolean;
  /** Why the loop would not put a question about it to a person, even if it came again. */
  readonly cannotAsk?: string;
}

/** A prompt, or a conversation in either library's form. */
export type Conversation = string | readonly object[];

const NOT_ASKED = "it needs approval, and nobody was asked. Make the same call again to ask.";

export class Bridge {
  readonly #source: SessionSource;
  readonly #loans: Loans;
  /** The session as it was last used. It may be closed, so it is only read. */
  #latest: Session;
  #waiting: readonly Question[] = [];
  /** The tool of each call whose question showed only when it was to run. It is asked next time. */
  readonly #missed = new Map<string, string>();

  private constructor(source: SessionSource, loans: Loans, session: Session) {
    this.#source = source;
    this.#loans = loans;
    this.#latest = session;
  }

  /** Records what the user's own messages name, so that it vouches. */
  static open(source: SessionSource, loans: Loans, conversation: Conversation): Promise<Bridge> {
    return holding(source, async (session) => {
      await session.recover();
      const { record } = internalsOf(session);
      const values = new Set(userTexts(conversation).flatMap(valuesIn));
      const vouched = [...values].filter(
        (value) => destinationOf(value) && !record.state.of(Flow).isVouchedFor(value),
      );
      if (vouched.length > 0) record.emit({ type: "flow_noted", vouched });
      const bridge = new Bridge(source, loans, session);
      bridge.#waiting = session.pending();
      return bridge;
    });
  }

  /** `own` is what the program told its library. After its deny, the library runs nothing. */
  async needsApproval(call: ForeignCall, own?: Answer): Promise<boolean> {
    if (own?.verdict === "deny") {
      await this.#with((session) => this.#govern(session, call, { own }));
      return false;
    }
    const asks = own?.verdict === "ask";
    if (call.isApproved) return true;
    if (!this.canWait) return asks;
    return this.#with(async (session) => {
      const isExpected = this.#missed.delete(keyOf(call)) || asks;
      const { verdict } = await session.explain(call.name, call.text, "client");
      if (!isExpected && verdict !== "ask") return false;
      const { id } = this.#idsOf(session, call);
      // As the tool's policy, an allow would lift the question of the mode.
      this.#loans.set(id, { own: asks ? own : undefined });
      const asking = session.call(call.name, call.text, { by: "client", id });
      const { status } = await asking.finally(() => this.#loans.delete(id));
      return asks || status === "waiting";
    });
  }

  /** An approval that comes twice gets the first result again. */
  execute(call: ForeignCall, run: Tool["run"], signal?: AbortSignal): Promise<Ended> {
    return this.#with(async (session) => {
      const result = await this.#govern(session, call, { run }, signal);
      const { callId, status, code, output, value } =
        result.status === "waiting" ? await this.#endUnasked(session, call, result.callId) : result;
      const { end } = internalsOf(session).record.root.state.of(Ids).named.get(callId) ?? {};
      return { status, code, output, value, isText: end?.isText === true };
    });
  }

  /** Closes each waiting call of this tool for which `rejectionOf` finds a rejection. */
  async closeRejected(
    name: string,
    rejectionOf: (callId: string) => { reason?: string } | undefined,
  ): Promise<void> {
    // This is asked before each turn, which is too often to open a journal for it.
    const waiting = typeof this.#source === "function" ? this.#waiting : this.#source.pending();
    for (const { tool, callId: id } of waiting) {
      const callId = tool === name ? /:([^:]*):\d+$/.exec(id)?.[1] : undefined;
      const rejection = callId !== undefined && rejectionOf(decodeURIComponent(callId));
      if (rejection)
        await this.#with((session) => session.reject(id, { reason: rejection.reason }));
    }
  }

  /** If not, a question is asked or refused at once, and never stops the loop. */
  get canWait(): boolean {
    const { kernel, record } = internalsOf(this.#latest);
    return !kernel.options.ask && !record.unattended;
  }

  hasMissed(name: string): boolean {
    return [...this.#missed.values()].includes(name);
  }

  /** Whether the chain asks about this tool even with no arguments. */
  async asksAbout(name: string): Promise<boolean> {
    const { kernel } = internalsOf(this.#latest);
    const tool = kernel.tools.get(name);
    const bare = { ...this.#proposal(name), input: {}, repairs: [], verdicts: [], isTrial: true };
    return tool !== undefined && (await rule(kernel, { ...bare, tool })).questions.length > 0;
  }

  displayOf(name: string): Display {
    const { kernel, record } = internalsOf(this.#latest);
    const room = Math.min(...kernel.all("room").map((roomFor) => roomFor(this.#proposal(name))));
    return { room, show: (text, most) => record.shown(text, most).toWellFormed() };
  }

  #proposal(name: string): Proposal {
    const { record: session } = internalsOf(this.#latest);
    return { id: "-", name, arguments: "{}", by: "client", session };
  }

  #with<T>(work: (session: Session) => Promise<T>): Promise<T> {
    return holding(this.#source, async (session) => {
      const result = await work(session);
      this.#latest = session;
      this.#waiting = session.pending();
      return result;
    });
  }

  /** Approves the question that was recorded for the call, or else makes the call afresh. */
  async #govern(
    session: Session,
    call: ForeignCall,
    loan: Loan,
    signal?: AbortSignal,
  ): Promise<CallResult> {
    const { id: unused, earlier } = this.#idsOf(session, call);
    const id = earlier ?? unused;
    const isLender = !this.#loans.has(id);
    if (isLender) this.#loans.set(id, loan);
    try {
      const approved = earlier ? await session.approve(id, { signal }) : undefined;
      // Only this result has the tool's own value. A repeat of the call has the journal's text.
      if (approved?.status === "ok") return approved;
      return await session.call(call.name, call.text, { by: "client", id, signal });
    } finally {
      if (isLender) this.#loans.delete(id);
    }
  }

  /** Ends a call that needs approval when the loop is already past the point where it asks. */
  #endUnasked(session: Session, call: ForeignCall, id: string): Promise<CallResult> {
    const { record } = internalsOf(session);
    const open = record.state.open.get(id);
    if (open && call.cannotAsk) {
      withdraw(record, open, call.cannotAsk);
      record.tell({ type: "notice", text: `${call.name} did not run: ${call.cannotAsk}.` });
      return session.call(call.name, call.text, { by: "client", id });
    }
    this.#missed.set(keyOf(call), call.name);
    return session.reject(id, { by: "Bridle", reason: NOT_ASKED });
  }

  /** Our ids count the uses of the provider's. `id` is unused; `earlier` is what a yes is for. */
  #idsOf(session: Session, call: ForeignCall): { id: string; earlier?: string } {
    const { named } = internalsOf(session).record.root.state.of(Ids);
    let earlier: string | undefined;
    for (let use = 1; ; use++) {
      const id = `${session.name}:${encodeURIComponent(call.callId)}:${use}`;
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
