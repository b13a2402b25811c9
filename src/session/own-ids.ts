/** A call whose id the caller chose runs once. A repeat gets the first call's outcome. */
import type { Proposal } from "../kernel/call/call.ts";
import { until } from "../kernel/clock.ts";
import { interrupted, type Outcome, refused } from "../kernel/outcome.ts";
import type { Kernel } from "../kernel/part.ts";
import type { Event, EventOf } from "../kernel/record/events.ts";
import { jsonIn } from "../schema/loose.ts";
import { canonical } from "../schema/values.ts";

/** The ids that a session has used. */
export class Ids {
  /** The calls whose id the caller chose. */
  readonly named = new Map<
    string,
    { name: string; arguments: string; end?: EventOf<"call_finished"> }
  >();
  /** The harness's own ids differ only in their number, so it keeps just the rest of them. */
  readonly #prefixes = new Set<string>();

  apply(event: Event): void {
    if (event.type === "call_proposed") {
      const { callId, tool: name, arguments: text, ownId } = event;
      if (ownId) this.named.set(callId, { name, arguments: text });
    } else if (event.type === "call_finished") {
      const named = this.named.get(event.callId);
      if (named) named.end ??= event;
      else this.#prefixes.add(prefixOf(event.callId));
    }
  }

  isTaken(id: string): boolean {
    return this.named.has(id) || this.#prefixes.has(prefixOf(String(id)));
  }
}

function prefixOf(id: string): string {
  return id.slice(0, id.lastIndexOf("-") + 1) || id;
}

export async function governOnce(kernel: Kernel, call: Proposal): Promise<Outcome> {
  const { id, name, session, signal } = call;
  const ids = session.root.state.of(Ids);
  const running = session.flights.get(id)?.outcome;
  const isNew = !running && !session.root.state.open.has(id) && !ids.isTaken(id);
  if (isNew) return kernel.govern(call);
  const waited = await until(signal, running);
  if (waited === "aborted") return interrupted(name);

  const first = ids.named.get(id);
  const plain = (text: string): string => canonical(jsonIn(text) ?? text);
  if (first?.name !== name || plain(first.arguments) !== plain(call.arguments)) {
    return refused("malformed_call", `The id "${id}" belongs to another call. Use a new one.`);
  }
  if (waited.value) return waited.value;
  if (!first.end) return { status: "waiting", output: `${name} waits for approval.` };
  const { status, code, output, media, isText } = first.end;
  const value = isText ? output : (jsonIn(output) ?? output);
  return { status, code, output, media, value } as Outcome;
}
