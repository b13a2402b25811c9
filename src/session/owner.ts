/** A session holds one customer's history and waiting calls. It must not open for another. */
import { codedError } from "../governance/errors.ts";
import type { Opener, SessionRecord } from "../kernel/record/record.ts";
import { canonical } from "../schema/values.ts";
import { maskedCopy } from "./masked.ts";

/** Who opens a session, as one text. It is empty for the application, which may open any. */
export function identityOf(opener: Opener): string {
  return "principal" in opener ? canonical(maskedCopy(opener.principal ?? null)[0]) : "";
}

/** Throws unless the session is the opener's. Its journal must have been read. */
export function checkOwner(session: SessionRecord, opener: Opener): void {
  const { root } = session;
  const principal = root.state.started ? root.state.started.principal : root.principal;
  const identity = identityOf(opener);
  // A sub-agent acts for its parent's principal. It need not name one, but must not name another.
  const mayOpen = identity === "" || (root !== session && opener.principal === undefined);
  if (mayOpen || identity === identityOf({ principal })) return;
  const text = `The session "${session.name}" belongs to another principal. Use another name.`;
  throw codedError("wrong_principal", text);
}
