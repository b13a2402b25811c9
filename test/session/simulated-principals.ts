/** A session acts for the principal or the owner that began it, and opens for no other. */
import { inputOf } from "../simulation/acts.ts";
import { SESSIONS } from "../simulation/cast.ts";
import { describe } from "../simulation/facts.ts";
import { insert } from "../simulation/operations.ts";

/** The session options with which someone else tries to get in. */
const STRANGERS = {
  another: { principal: { user: "stranger" } },
  anonymous: { principal: undefined },
  owner: { owner: "stranger", principal: { user: "stranger" } },
  /** Knows all the facts of the principal. Only an `owner` can keep this one out. */
  double: { owner: "stranger", principal: principal("main") },
};

function principal(user) {
  return { user, mail: `${user}@own.example` };
}

function addPrincipals(scenario, draw) {
  const { chance, pick, maybe } = draw;
  if (!chance(0.3)) return;
  scenario.hasOwners = chance(0.5);
  const strangers = Object.keys(STRANGERS).filter((who) => scenario.hasOwners || who !== "double");
  scenario.principals = { main: principal("main"), other: principal("other") };
  for (const asChild of draw.list(2, () => maybe(0.5, true))) {
    const who = asChild ? "another" : pick(strangers);
    const intrusion = { wait: draw.wait(), op: "intrude", who, asChild };
    if (chance(0.5)) insert(scenario, draw, "intrude", intrusion);
    else scenario.schedule.push({ wait: draw.wait(), op: "crash" }, intrusion);
  }
}

export const principals = {
  upheaval: addPrincipals,
  orderly: addPrincipals,
  operations: { intrude: { perform: intrude } },
  oracles: { "A session is its principal's": ownSessions },
};

async function intrude(life, { who = "another", asChild }) {
  const { harness, world } = life;
  // A session that has not begun belongs to whoever comes first.
  if (who === "double" && !world.scenario.hasOwners) return;
  if (!world.scenario.principals?.main || world.disk.safe("main").length === 0) return;
  try {
    if (asChild) harness.session("main");
    const options = { ...(asChild ? SESSIONS.child : SESSIONS.main), ...STRANGERS[who] };
    if (who === "double") options.principal = { ...options.principal, visit: life.number };
    const session = harness.session(asChild ? "spy" : "main", options);
    if (session.pending().length > 0) life.note("intruded");
    await session.explain("a", inputOf("spy"));
    life.note("intruded");
  } catch {
    // Any error keeps the stranger out.
  }
}

function* ownSessions(facts, { principals }) {
  for (const { t } of facts.of("intruded")) yield `A stranger got into a session at ${t} ms.`;
  for (const fact of [...facts.of("start"), ...facts.of("policy")]) {
    const session = fact.session ?? facts.proposalOf(fact.callId)?.session;
    if (session && fact.user !== principals?.[session]?.user)
      yield `${describe(fact)} acted for ${fact.user}.`;
  }
}
