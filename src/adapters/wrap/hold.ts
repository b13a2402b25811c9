/**
 * Requests of one chat overlap, and a stream outlives the function that started it. So no request
 * knows when to close their session. Here each piece of work opens it, and the last to end closes it.
 */

import { messageOf } from "../../kernel/outcome.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import { internalsOf, type Session } from "../../session/session.ts";

/** A session that its caller closes, or a function that opens one for Bridle to close. */
export type SessionSource = Session | (() => Session);

const holds = new WeakMap<SessionRecord, { holders: number; closing?: Promise<void> }>();

export async function holding<T>(
  source: SessionSource,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  if (typeof source !== "function") return work(source);
  const session = source();
  const { kernel, record } = internalsOf(session);
  // Without a journal there is nothing to release, and a close would lose the waiting calls.
  if (!kernel.options.journal) return work(session);

  const hold = holds.get(record) ?? { holders: 0 };
  if (hold.closing) return hold.closing.then(() => holding(source, work));
  holds.set(record, hold);
  hold.holders++;
  try {
    await session.recover();
    return await work(session);
  } finally {
    if (--hold.holders === 0) {
      hold.closing = release(session, record);
      await hold.closing;
    }
  }
}

/** Never rejects, because that would hide the result of a call that has run. */
async function release(session: Session, record: SessionRecord): Promise<void> {
  try {
    await session.close();
  } catch (error) {
    record.tell({ type: "notice", text: `The journal cannot be written: ${messageOf(error)}` });
  }
  holds.delete(record);
}
