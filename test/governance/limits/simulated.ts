/** Guarantee 5. Limits are checked against the starts that a tool really saw. They must also let go. */
import { describe } from "../../simulation/facts.ts";

const DEFAULT_COOLDOWN_MS = 60_000;

export const limits = {
  orderly({ tools }, { maybe, pick }) {
    for (const tool of Object.values(tools)) {
      tool.rateLimit = maybe(0.25, {
        calls: pick([1, 2]),
        perMs: pick([40_000, 90_000]),
        isKeyed: maybe(0.4, true),
      });
    }
  },
  oracles: { "Limits count starts": limitsCountStarts },
};

function* limitsCountStarts(facts, { tools, settings, isOrderly }) {
  for (const start of facts.of("start")) {
    const { rateLimit, maxConcurrent = Infinity } = tools[start.tool];
    const earlier = facts.before(start, "start").filter(({ tool }) => tool === start.tool);
    const counted = earlier.filter(({ amount }) => !rateLimit?.isKeyed || amount === start.amount);
    if (rateLimit && start.t - counted.at(-rateLimit.calls)?.t < rateLimit.perMs) {
      yield `${describe(start)} started over its rate limit.`;
    }
    if (facts.running(start).length >= maxConcurrent) yield `${describe(start)} had no free slot.`;
  }
  for (const refusal of facts.of("call_finished")) {
    const { code, tool } = refusal.event;
    if (code === "rate_limited" && tools[tool].rateLimit.isKeyed && !sharesKey(refusal, facts)) {
      yield `${tool} was rate_limited at ${refusal.t} ms, and nothing else had used its key.`;
    }
    if (code === "rate_limited" && isOrderly) {
      const { calls, perMs } = tools[tool].rateLimit;
      const recent = facts
        .before(refusal, "start")
        .filter((start) => start.tool === tool && refusal.t - start.t < perMs);
      if (recent.length < calls)
        yield `${tool} was rate_limited at ${refusal.t} ms, below its limit.`;
    }
    const period = {
      rate_limited: tools?.[tool]?.rateLimit?.perMs,
      unavailable:
        refusal.event.output.includes("disabled") || refusal.event.output.includes("A step")
          ? undefined
          : (settings?.breaker?.cooldownMs ?? DEFAULT_COOLDOWN_MS),
    };
    if (!isOrderly && period[code] && isHeldTooLong(refusal, period[code], facts)) {
      yield `${tool} was still ${code} at ${refusal.t} ms, a whole period after an earlier refusal.`;
    }
  }
}

function sharesKey(refusal, facts) {
  const keyed = facts.before(refusal, "keyed").filter(({ tool }) => tool === refusal.event.tool);
  const own = keyed.findLast(({ callId }) => callId === refusal.callId);
  return keyed.some((other) => other !== own && other.amount === own?.amount);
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
