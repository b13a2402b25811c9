/**
 * Folds a journal into a session. An event that no installed part knows may hold a guard, such as
 * the fact that untrusted text was read. A session that ignored it would be looser than it was.
 */
import type {} from "../governance/program.ts";
import { checkWords } from "../kernel/declarations.ts";
import type { Kernel } from "../kernel/part.ts";
import type { Event } from "../kernel/record/events.ts";
import type { SessionRecord } from "../kernel/record/record.ts";
import { State } from "../kernel/record/state.ts";
import { withValues } from "../schema/values.ts";

/** What the kernel itself stores. */
const KERNEL_EVENTS = [
  ...["session_started", "run_started", "note_added", "turn_restarted", "turn_finished"],
  ...["run_finished", "call_proposed", "call_judged", "approval_requested", "approval_answered"],
  ...["call_postponed", "call_started", "call_finished"],
];

/** The fields of `session_started` that the kernel writes, and those that a journal may add. */
const KERNEL_FIELDS = /^(type|session|at|seq|principal|owner|version|workspace|prev|exact)$/;

/** Throws if the events hold something that this harness would not enforce. */
export function load(kernel: Kernel, session: SessionRecord, events: Iterable<Event>): void {
  const words = new Set<string>();
  for (const event of events) {
    words.add(event.type);
    session.state.apply(event);
  }
  const fields = Object.keys(withValues(session.state.started ?? {}));
  for (const field of fields.filter((each) => !KERNEL_FIELDS.test(each)))
    words.add(`session_started.${field}`);
  const known = kernel.parts.flatMap(({ declares }) => declares?.events ?? []);
  checkWords(kernel, `The session "${session.name}"`, [...words], [...KERNEL_EVENTS, ...known]);
  for (const opens of kernel.all("opens")) opens(session, {});
}

/** The kernel's state after these events, for a reader that does not open the session. */
export function stateAfter(events: Iterable<Event>): State {
  const state = new State();
  for (const event of events) state.apply(event);
  return state;
}
