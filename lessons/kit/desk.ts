/** What a person does about a call that waits, by hand. The library's `Session` does it properly. */

import { decide } from "../../src/kernel/call/approval.ts";
import type { Proposal } from "../../src/kernel/call/call.ts";
import { reopen } from "../../src/kernel/call/call.ts";
import type { Handler } from "../../src/kernel/call/step.ts";
import type { SessionRecord } from "../../src/kernel/record/record.ts";
import { withdraw } from "../../src/session/waiting.ts";
import type { Handlers } from "./repl.ts";

/** `/approve` and `/reject`, for the call that began to wait last. `carryOn` follows a decision. */
export function deciding(
  session: SessionRecord,
  govern: Handler<Proposal>,
  carryOn?: () => Promise<unknown>,
): Handlers["commands"] {
  async function answer(approved: boolean, reason?: string): Promise<void> {
    const waiting = [...session.state.open.values()].findLast(({ stage }) => stage === "waiting");
    if (!waiting) return console.log("No call is waiting.");
    const call = reopen(session, waiting);
    const decided = decide(call, { approved, by: "you", reason });
    if (decided.approved) await govern(call);
    else withdraw(call, decided.outcome);
    if (waiting.by === "model") await carryOn?.();
  }
  return { approve: () => answer(true), reject: (reason) => answer(false, reason) };
}
