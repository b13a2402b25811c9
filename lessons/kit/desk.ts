/** What a person does about a call that waits, by hand. The library's `Session` does it properly. */

import { type Outcome, refused } from "../../src/kernel/outcome.ts";
import type { Handler, Proposal } from "../../src/kernel/pipeline.ts";
import { decide } from "../../src/loop/decisions.ts";
import { reopen } from "../../src/loop/dispatch.ts";
import type { SessionRecord } from "../../src/session/record.ts";
import { finish } from "../../src/session/report.ts";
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
    const rejection = decide(call, { approved, by: "you", reason });
    if (rejection) finish(call, rejection);
    else await govern(call);
    if (waiting.by === "model") await carryOn?.();
  }
  return { approve: () => answer(true), reject: (reason) => answer(false, reason) };
}

/** A new prompt closes what still waits, since a model must get a result for every call. */
export function startRun(session: SessionRecord, prompt: string): void {
  const outcome: Outcome = refused("not_run", "A new prompt came first.");
  for (const call of [...session.state.open.values()]) finish(reopen(session, call), outcome);
  session.emit({ type: "run_started", prompt });
}
