/** Connects the lessons' REPL to a session of the library. */
import type { Harness } from "../../src/session/assemble.ts";
import type { Session } from "../../src/session/session.ts";
import type { Handlers } from "./repl.ts";

export function chat(
  harness: Harness,
  session: Session,
  commands?: Handlers["commands"],
): Handlers {
  async function decide(act: (callId: string) => Promise<unknown>): Promise<void> {
    const waiting = session.pending().at(-1);
    if (waiting) await act(waiting.callId);
    else console.log("No call is waiting.");
  }
  return {
    call: (name, text) => session.call(name, text),
    prompt: (text) => session.run(text),
    // Without a model, every line is a call.
    isTool: harness.model && ((name) => harness.tools.get(name) !== undefined),
    commands: {
      approve: () => decide((callId) => session.approve(callId, { by: "you" })),
      reject: (reason) => decide((callId) => session.reject(callId, { by: "you", reason })),
      ...commands,
    },
  };
}
