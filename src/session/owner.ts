/** A session holds one customer's history and waiting calls. It must not open for another. */
import { codedError } from "../governance/errors.ts";
import type { Event } from "../kernel/record/events.ts";
import type { Opener, SessionRecord } from "../kernel/record/record.ts";
import type { State } from "../kernel/record/state.ts";
import { canonical } from "../schema/values.ts";
import { maskedCopy } from "./masked.ts";

declare module "../kernel/record/events.ts" {
  interface Events {
    /** The owner has come back with other facts, or has named themselves for the first time. */
    principal_changed: Pick<SessionStarted, "principal" | "owner">;
  }
}

/** Keeps `state.started` up to date, and its principal frozen, also when it comes from a journal. */
export class Ownership {
  apply(event: Event, state: State): void {
    if (event.type === "session_started") {
      state.started = { ...event, principal: maskedCopy(event.principal)[0] };
    } else if (event.type === "principal_changed") {
      const { principal, owner } = event;
      state.started = { ...state.started, principal: maskedCopy(principal)[0], owner };
    }
  }
}

/** The application names nobody, and may open any session. */
function isApplication(opener: Opener): boolean {
  return !("principal" in opener || "owner" in opener);
}

/** What an opener says of themselves, as one text. */
export function identityOf(opener: Opener): string {
  return isApplication(opener) ? "" : canonical([opener.owner ?? null, opener.principal ?? null]);
}

/** Throws unless the session is the opener's. Its journal must have been read. */
export function checkOwner(session: SessionRecord, opener: Opener): void {
  if (opener.owner !== undefined && (typeof opener.owner !== "string" || opener.owner === "")) {
    throw new Error("A session's owner must be a text that is not empty, such as a customer's id.");
  }
  if (isApplication(opener) || isTheirs(session, opener)) return;
  const text = `The session "${session.name}" belongs to another principal. Use another name.`;
  throw codedError("wrong_principal", text);
}

function isTheirs(session: SessionRecord, opener: Opener): boolean {
  const { root } = session;
  const { principal, owner } = root.state.started ?? root.opener;
  const isSame = (other: unknown): boolean =>
    canonical(opener.principal ?? null) === canonical(other ?? null);
  // A sub-agent acts for its parent's principal. It need not name one, but must not name another.
  if (root !== session) {
    return (opener.owner ?? owner) === owner && (!opener.principal || isSame(root.principal));
  }
  return owner === undefined ? isSame(principal) : opener.owner === owner;
}

/** For an opener who has been let in. Their facts hold at once, and are stored with the next event. */
export function updateOwner(session: SessionRecord, { owner, principal }: Opener): void {
  if (owner === undefined || session.root !== session) return;
  session.opener = { ...session.opener, owner, principal: principal ?? session.principal };
  session.deferred.push(() => storeOwner(session));
}

function storeOwner(session: SessionRecord): void {
  const { owner, principal } = session.opener;
  const stored = session.state.started ?? {};
  if (
    identityOf({ owner, principal }) ===
    identityOf({ owner: stored.owner, principal: stored.principal })
  )
    return;
  session.emit({ type: "principal_changed", principal, owner });
}
