/** Guarantee 5 for breakers. In a race only a sure breach counts. Otherwise each state is known. */
import { describe } from "../simulation/facts.ts";

const DEFAULT_BREAKER = { failures: 3, cooldownMs: 60_000, successes: 3 };
const DEFAULT_TIMEOUT_MS = 30_000;

export const breaker = {
  orderly({ settings }, { maybe, pick }) {
    settings.breaker = maybe(0.7, {
      failures: pick([1, 2]),
      cooldownMs: pick([15_000, 50_000]),
      successes: pick([1, 2]),
    });
  },
  oracles: { "Breakers count starts": breakersCountStarts },
};

/** Calls with the same key share a breaker. All principals also share one for each tool. */
const keyOf = ({ life, tool, user }) => `${life} ${tool} ${user}`;

function* breakersCountStarts(facts, scenario) {
  const limits = { ...DEFAULT_BREAKER, ...scenario.settings?.breaker };
  if (scenario.isOrderly) return yield* exactly(facts, scenario, limits);
  const firsts = new Map(
    facts
      .of("start")
      .toReversed()
      .map((start) => [keyOf(start), start]),
  );
  for (const first of firsts.values())
    yield* whileOpen(first, facts, scenario.tools[first.tool], limits);
}

function* exactly(facts, { tools, principals }, limits) {
  const models = new Map();
  const modelOf = ({ life, tool }) => {
    const key = keyOf({ life, tool });
    return models.get(key) ?? models.set(key, new Models(limits)).get(key);
  };
  for (const fact of facts.all) {
    const { kind, start, event, t, life } = fact;
    if (kind === "quiet") return;
    if (kind === "start" && modelOf(fact).isOpen(fact.user, t))
      yield `${describe(fact)} started with its breaker open.`;
    if (kind === "end" || kind === "cut") {
      const isFailure =
        kind === "cut" ||
        fact.broke ||
        (fact.isOk && tools[start.tool].verify?.[0]?.does === "object");
      modelOf(start).record(start, isFailure, t);
    }
    const rests =
      kind === "call_finished" && event.output.startsWith(`${event.tool} keeps breaking`);
    const user = rests && principals?.[event.session]?.user;
    if (rests && !modelOf({ life, tool: event.tool }).isOpen(user, t))
      yield `${event.tool} rested at ${t} ms without cause.`;
  }
}

/** One tool's breakers. The shared one hears of each principal once between two successes. */
class Models {
  #own = new Map();
  #failing = new Set();

  constructor(limits) {
    this.limits = limits;
    this.shared = new Model(limits);
  }

  isOpen(user, t) {
    return this.shared.isOpen(t) || this.#own.get(user)?.isOpen(t);
  }

  record({ callId, user }, isFailure, t) {
    if (!isFailure) this.#failing.clear();
    if (user === undefined) return this.shared.record(callId, isFailure, t);
    if (!this.#own.has(user)) this.#own.set(user, new Model(this.limits));
    this.#own.get(user).record(callId, isFailure, t);
    if (isFailure && !this.#isNews(callId, user)) return this.shared.pass(callId);
    this.shared.record(callId, isFailure, t);
  }

  #isNews(callId, user) {
    if (this.#failing.has(user) || !this.shared.counts(callId)) return false;
    this.#failing.add(user);
    return !this.shared.isProbing || this.#failing.size >= this.limits.failures;
  }
}

class Model {
  #until = -1;
  #failures = 0;
  #probesLeft = 0;
  #tried = new Set();

  constructor(limits) {
    this.limits = limits;
  }

  isOpen(t) {
    return t < this.#until;
  }

  get isProbing() {
    return this.#probesLeft > 0;
  }

  counts(callId) {
    return this.isProbing || !this.#tried.has(callId);
  }

  pass(callId) {
    this.#tried.add(callId);
  }

  record(callId, isFailure, t) {
    const { failures, cooldownMs, successes } = this.limits;
    const isFirst = !this.#tried.has(callId);
    this.#tried.add(callId);
    if (!isFailure) {
      this.#failures = 0;
      this.#probesLeft--;
    } else if (this.#probesLeft > 0 || (isFirst && ++this.#failures >= failures)) {
      [this.#until, this.#probesLeft, this.#failures] = [t + cooldownMs, successes, 0];
    }
  }
}

/**
 * Follows one tool from its `first` start, and finds starts at times when its breaker must be open.
 * Where the order of two attempts is in doubt, it assumes the one that leaves the breaker closed.
 */
function* whileOpen(first, facts, spec, { failures, cooldownMs, successes }) {
  const begun = new Map();
  const over = new Set();
  let broken = new Set();
  let successAt = -1;
  let probesLeft = 0;
  let open = null;
  for (const fact of facts.all.slice(first.index)) {
    const start = fact.kind === "start" ? fact : fact.start;
    if (!start || keyOf(start) !== keyOf(first)) continue;
    if (fact === start) {
      if (!begun.has(start.callId)) begun.set(start.callId, start.t);
      const isKnown = open && (start.t > open.t || spec.maxConcurrent === 1);
      if (isKnown && start.t < open.until)
        yield `${describe(start)} started with its breaker open.`;
      continue;
    }
    if (over.has(start)) continue;
    over.add(start);
    if (fact.broke === false) {
      [broken, successAt, probesLeft] = [new Set(), fact.t, probesLeft - 1];
      if (open?.t === fact.t) [open, probesLeft] = [null, 0];
    } else if (fact.broke || isTimeout(fact, spec)) {
      if (begun.get(start.callId) > successAt) broken.add(start.callId);
      const isProbe = probesLeft > 0 && start.t > open.t;
      if (broken.size < failures && !isProbe) continue;
      open = { t: fact.t, until: Math.max(open?.until ?? 0, start.t + cooldownMs) };
      probesLeft = successes;
    }
  }
}

function isTimeout({ t, start, reason }, { timeoutMs = DEFAULT_TIMEOUT_MS }) {
  return t - start.t === timeoutMs && reason?.name !== "AbortError";
}
