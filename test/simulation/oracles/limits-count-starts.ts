/**
 * Guarantee 5. Limits are checked against the starts that a tool really saw, in true time and for
 * each process. They must also let go: a wall clock that is set back may not keep a tool shut.
 */
import { describe } from "../facts.ts";

const DEFAULT_BREAKER = { failures: 3, cooldownMs: 60_000, successes: 3 };
const DEFAULT_TIMEOUT_MS = 30_000;

export function* limitsCountStarts(facts, { tools, settings }) {
  const breaker = { ...DEFAULT_BREAKER, ...settings?.breaker };
  for (const start of facts.of("start")) {
    const { rateLimit, maxConcurrent = Infinity } = tools[start.tool];
    const earlier = facts.before(start, "start").filter(({ tool }) => tool === start.tool);
    const counted = earlier.filter(({ amount }) => !rateLimit?.isKeyed || amount === start.amount);
    if (rateLimit && start.t - counted.at(-rateLimit.calls)?.t < rateLimit.perMs) {
      yield `${describe(start)} started over its rate limit.`;
    }
    if (facts.running(start).length >= maxConcurrent) yield `${describe(start)} had no free slot.`;
    if (earlier.length === 0) yield* whileOpen(start, facts, tools[start.tool], breaker);
  }
  for (const refusal of facts.of("call_finished")) {
    const { code, tool } = refusal.event;
    if (code === "rate_limited" && tools[tool].rateLimit.isKeyed && !sharesKey(refusal, facts)) {
      yield `${tool} was rate_limited at ${refusal.t} ms, and nothing else had used its key.`;
    }
    const period = {
      rate_limited: tools?.[tool]?.rateLimit?.perMs,
      unavailable: breaker.cooldownMs,
    };
    if (period[code] && isHeldTooLong(refusal, period[code], facts)) {
      yield `${tool} was still ${code} at ${refusal.t} ms, a whole period after an earlier refusal.`;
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
    if (start?.tool !== first.tool || fact.life !== first.life) continue;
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

function sharesKey(refusal, facts) {
  const keyed = facts.before(refusal, "keyed").filter(({ tool }) => tool === refusal.event.tool);
  const own = keyed.findLast(({ callId }) => callId === refusal.callId);
  return keyed.some((other) => other !== own && other.amount === own?.amount);
}

function isTimeout({ t, start, reason }, { timeoutMs = DEFAULT_TIMEOUT_MS }) {
  return t - start.t === timeoutMs && reason?.name !== "AbortError";
}

/** Whether the same refusal was given a whole period ago, and the tool has been idle ever since. */
function isHeldTooLong(refusal, period, facts) {
  const { tool, code } = refusal.event;
  const ofTool = (kind) => facts.before(refusal, kind).filter(({ event }) => event.tool === tool);
  const proposalOf = (end) => ofTool("call_proposed").find(({ callId }) => callId === end.callId);
  const endings = ofTool("call_finished");
  return endings.some((earlier) => {
    if (earlier.event.code !== code || !(proposalOf(refusal)?.t >= earlier.t + period))
      return false;
    const from = proposalOf(earlier);
    if (!from || facts.before(refusal, "setBack").some(({ t }) => t >= from.t)) return false;
    const hadEnded = ({ callId }) => endings.some((end) => end.callId === callId && end.t < from.t);
    const isOthers = ({ callId }) => callId !== earlier.callId && callId !== refusal.callId;
    const isRefused = ({ callId }) =>
      endings.some((end) => end.callId === callId && end.event.code === code);
    const others = ofTool("call_judged").filter((fact) => isOthers(fact) && !isRefused(fact));
    const isIdle = facts.running({ ...from, tool }).length === 0;
    return isIdle && [...others, ...ofTool("call_started")].every(hadEnded);
  });
}
