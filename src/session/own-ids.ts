/**
 * Sends a session's calls into the pipeline, and knows which are in there now. The state alone
 * cannot say that: a call that a person is being asked about looks like one that a crash left.
 */
import { until } from "../kernel/clock.ts";
import { interrupted, type Outcome, refused } from "../kernel/outcome.ts";
import type { Handler } from "../kernel/call/step.ts";
import { jsonIn } from "../schema/loose.ts";
import { canonical } from "../schema/values.ts";
import { isUndecided, type OpenCall } from "../kernel/record/life.ts";
import type { Proposal } from "../kernel/call/report.ts";
import type { SessionRecord } from "../kernel/record/record.ts";

export class Traffic {
  readonly #record: SessionRecord;
  readonly #pipeline: Handler<Proposal>;
  readonly #asksAtOnce: boolean;
  readonly #inside: Map<string, Promise<Outcome>>;

  /** A sub-agent shares its parent's ids, so each must know what the other has in the pipeline. */
  constructor(
    record: SessionRecord,
    pipeline: Handler<Proposal>,
    asksAtOnce: boolean,
    parent?: Traffic,
  ) {
    this.#inside = parent ? parent.#inside : new Map();
    this.#record = record;
    this.#pipeline = pipeline;
    this.#asksAtOnce = asksAtOnce;
  }

  readonly govern: Handler<Proposal> = (call) => {
    // It is listed before the pipeline starts, since a listener may call `pending` at any event.
    const outcome = Promise.resolve(call)
      .then(this.#pipeline)
      .finally(() => this.#inside.delete(call.id));
    this.#inside.set(call.id, outcome);
    return outcome;
  };

  /** For a call whose id the caller chose. A repeat gets the first call's outcome, and runs nothing. */
  async governOnce(call: Proposal): Promise<Outcome> {
    const { named, open } = this.#record.root.state;
    const running = this.#inside.get(call.id);
    if (!running && !named.has(call.id) && !open.has(call.id)) return this.govern(call);
    const waited = await until(call.signal, running);
    if (waited === "aborted") return interrupted(call.name);

    const first = named.get(call.id);
    const plain = (text: string): string => canonical(jsonIn(text) ?? text);
    if (first?.name !== call.name || plain(first.arguments) !== plain(call.arguments)) {
      return refused(
        "malformed_call",
        `The id "${call.id}" belongs to another call. Use a new one.`,
      );
    }
    if (waited.value) return waited.value;
    if (!first.end) return { status: "waiting", output: `${call.name} waits for approval.` };
    const { status, code, output, media, isText } = first.end;
    const value = isText ? output : (jsonIn(output) ?? output);
    return { status, code, output, media, value } as Outcome;
  }

  /** The calls that can be decided now, the oldest first. */
  waiting(): OpenCall[] {
    return [...this.#record.state.open.values()].filter((call) => {
      const isInside = this.#inside.has(call.id);
      return isUndecided(call, isInside) && !(isInside && this.#asksAtOnce);
    });
  }

  /** A listener can decide a call while it is still on its way out of the pipeline. This waits for it. */
  async toDecide(id: string, signal?: AbortSignal): Promise<OpenCall | undefined> {
    const find = (): OpenCall | undefined => this.waiting().find((call) => call.id === id);
    const leaving = find() && this.#inside.get(id);
    return leaving && (await until(signal, leaving)) === "aborted" ? undefined : find();
  }
}
