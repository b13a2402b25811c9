/** A model proposes the calls now. They take the same pipeline. */

import type { Call } from "../../src/governance/call.ts";
import { compileTool } from "../../src/governance/gate/compile.ts";
import { Gate } from "../../src/governance/gate/gate.ts";
import { commandRules } from "../../src/governance/permissions/command-rules.ts";
import { modeLink } from "../../src/governance/permissions/mode.ts";
import { pathRules, sensitivePaths } from "../../src/governance/permissions/path-links.ts";
import { roleLink, roleNamed } from "../../src/governance/permissions/role.ts";
import { footprints } from "../../src/governance/permissions/scope/footprint.ts";
import { deniedTools } from "../../src/governance/permissions/tool-lists.ts";
import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { approval } from "../../src/governance/steps/approval.ts";
import { breakers } from "../../src/governance/steps/breakers.ts";
import { concurrencyLimit } from "../../src/governance/steps/concurrency.ts";
import { fallback } from "../../src/governance/steps/fallback.ts";
import { permissions } from "../../src/governance/steps/permissions.ts";
import { rateLimit } from "../../src/governance/steps/rate-limit.ts";
import { repetition } from "../../src/governance/steps/repetition.ts";
import { report } from "../../src/governance/steps/report.ts";
import { retry } from "../../src/governance/steps/retry.ts";
import { run } from "../../src/governance/steps/run.ts";
import { timeout } from "../../src/governance/steps/timeout.ts";
import { judge } from "../../src/kernel/chain.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { compose, type Handler } from "../../src/kernel/pipeline.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { type Loop, runLoop, startRun } from "../../src/loop/loop.ts";
import { turnCap, wholeTurn } from "../../src/loop/stops.ts";
import { localPlaces } from "../../src/platform/places.ts";
import type { Event } from "../../src/session/events.ts";
import type { Proposal } from "../../src/session/proposal.ts";
import { propose } from "../../src/session/proposal.ts";
import { SessionRecord } from "../../src/session/record.ts";
import { deciding } from "../kit/desk.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
import { practiceModel } from "../kit/script.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

const registry = new Registry(shopTools, compileTool);
const gate = new Gate(registry);
const events = new Emitter<Event>();
events.on("*", show);
const session = new SessionRecord({ listeners: events });

const rules = [{ denyTools: ["get_time"], commands: { allow: ["ls *"], deny: ["rm *"] } }];
const footprintOf = footprints(rules, localPlaces(SHOP));
const commands = commandRules(rules, footprintOf);
const role = process.argv[2];
const links = [
  sensitivePaths(footprintOf),
  roleLink(role, roleNamed(role), commands.riskOf),
  deniedTools(rules),
  pathRules(footprintOf),
  commands,
  toolPolicy,
  modeLink("default", commands.riskOf),
];
const permission = permissions((call) => judge(links, call));
const rate = rateLimit();
const breaker = breakers();
const circles = repetition();
const steps = [
  report,
  circles.step,
  gate.step,
  approval(),
  permission.check,
  fallback((call) => govern(call)),
  retry,
  concurrencyLimit(),
  permission.recheck,
  breaker.check,
  rate.check,
  timeout,
];
const govern: Handler<Proposal> = compose<Proposal, Call>(steps, run);

const model = practiceModel;
const frame = { system: "You help the customers of a shop.", tools: registry.list() };
const loop: Loop = {
  model,
  govern,
  prepare: async () => ({ ...frame, messages: session.state.history.messages }),
  stops: [turnCap(20), circles.stop],
  reviews: [wholeTurn],
};

await repl({
  call: (name, text) => govern(propose(session, name, text)),
  commands: deciding(session, govern, () => runLoop(session, loop)),
  isTool: (name) => registry.isEnabled(name),
  prompt: (text) => startRun(session, loop, { prompt: text }),
});
