/**
 * Puts a session's recorded calls to other rules. A policy can then be tried on last week's real
 * traffic before anybody has to live with it. It is `explain` in a loop, so nothing runs.
 */

import { Flow } from "../../governance/flow/index.ts";
import { GATE_CODES, type Verdict } from "../../kernel/outcome.ts";
import type { Event, EventOf } from "../../kernel/record/events.ts";
import { State } from "../../kernel/record/state.ts";
import type { Harness } from "../../session/assemble.ts";
import { internalsOf } from "../../session/session.ts";

interface Replayed {
  readonly callId: string;
  readonly tool: string;
  readonly arguments: string;
  readonly was: Verdict["verdict"];
  readonly now: Verdict;
}

/**
 * `harness` has the rules to try, and no journal. A call that no rule ever judged (a hook blocked
 * it, or the run was stopped first) has no verdict to compare, and is left out.
 */
export async function replay(
  events: readonly Event[],
  harness: Harness,
  asRole?: string,
): Promise<Replayed[]> {
  const [first] = events;
  const started = first?.type === "session_started" ? first : undefined;
  const identity = { principal: started?.principal, role: asRole ?? started?.role };
  const root = harness.session("replay", identity);
  const flow = internalsOf(root).record.state.of(Flow);
  const past = new State();
  const proposals = new Map<string, EventOf<"call_proposed">>();
  const replayed = new Map<string, Replayed>();

  for (const event of events) {
    // Each call is judged with what the session had read by then.
    flow.apply(event, past);
    past.apply(event);
    if (event.type === "call_proposed") proposals.set(event.callId, event);
    const isRefusedAtGate =
      event.type === "call_finished" && GATE_CODES.some((code) => code === event.code);
    if (event.type !== "call_judged" && !isRefusedAtGate) continue;
    const proposal = proposals.get(event.callId);
    if (!proposal || replayed.has(event.callId)) continue;

    const { callId, tool, agent, role, by } = proposal;
    const judged = event.type === "call_judged" ? event : undefined;
    const text = judged?.input ? JSON.stringify(judged.input) : proposal.arguments;
    const parent = proposal.parentAgent ?? parentByName(proposal, proposals) ?? root.name;
    const session = agent ? harness.session(agent, { parent, role }) : root;
    const { verdict, step, reason } = await session.explain(tool, text, by);
    const was = judged?.verdict ?? "deny";
    replayed.set(callId, { callId, tool, arguments: text, was, now: { verdict, step, reason } });
  }
  return [...replayed.values()];
}

/** Older journals have no `parentAgent`. There, a sub-agent's name ends in its starter's call id. */
function parentByName(
  { agent }: EventOf<"call_proposed">,
  proposals: ReadonlyMap<string, EventOf<"call_proposed">>,
): string | undefined {
  return proposals.get(agent?.split("-").slice(-2).join("-") ?? "")?.agent;
}
