/**
 * The facts of one scenario, for the oracles to search. Each has a `kind`, an `index` in the order
 * of all facts, a true time `t` and the `life` in which it happened. An event that a listener heard
 * is a fact too, whose kind is the event's type.
 */
export class Facts {
  #byKind = new Map();

  constructor(all) {
    this.all = all;
    for (const fact of all) {
      if (!this.#byKind.has(fact.kind)) this.#byKind.set(fact.kind, []);
      this.#byKind.get(fact.kind).push(fact);
    }
  }

  of(kind) {
    return this.#byKind.get(kind) ?? [];
  }

  /** Those of a kind that came before `fact` in the same process. */
  before(fact, kind) {
    return this.of(kind).filter(({ index, life }) => index < fact.index && life === fact.life);
  }

  /** Those of a kind that came before `fact`, in any process. */
  ever(fact, kind) {
    return this.of(kind).filter(({ index }) => index < fact.index);
  }

  /** The event that put a call on the record. */
  proposalOf(id) {
    return this.of("call_proposed").findLast(({ callId }) => callId === id)?.event;
  }

  /** How an operation ended for its caller, if it did. */
  endOf(began) {
    const isEnd = (fact) => fact.began === began;
    return this.of("told").find(isEnd) ?? this.of("threw").find(isEnd);
  }

  /** The time up to which the process of `fact` ran. */
  lifeEnd({ life }) {
    return this.of("crash").find((crash) => crash.life === life)?.t ?? Infinity;
  }

  /** The attempts of the same tool that were running just before `fact`. */
  running(fact) {
    const ended = this.before(fact, "end").map(({ start }) => start);
    const starts = this.before(fact, "start");
    return starts.filter((start) => start.tool === fact.tool && !ended.includes(start));
  }
}

/** Stored events, with each that was stored twice counted once. */
export function distinct(events) {
  return [...new Map(events.map((event) => [event.seq, event])).values()];
}

export const isEvent = (type, callId) => (event) => event.type === type && event.callId === callId;

export const describe = ({ tool, key, t }) => `${tool} (${key}) at ${t} ms`;
