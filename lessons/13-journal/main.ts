/** What happened is on disk before it matters, so a crash repeats nothing. */

import { existsSync, readFileSync } from "node:fs";
import { ContextWindow } from "../../src/context/window.ts";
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
import { createMask } from "../../src/governance/secrets.ts";
import { approval } from "../../src/governance/steps/approval.ts";
import { breakers } from "../../src/governance/steps/breakers.ts";
import { concurrencyLimit } from "../../src/governance/steps/concurrency.ts";
import { fallback } from "../../src/governance/steps/fallback.ts";
import { maskAndCut } from "../../src/governance/steps/mask-and-cut.ts";
import { permissions } from "../../src/governance/steps/permissions.ts";
import { rateLimit } from "../../src/governance/steps/rate-limit.ts";
import { repetition } from "../../src/governance/steps/repetition.ts";
import { report } from "../../src/governance/steps/report.ts";
import { retry } from "../../src/governance/steps/retry.ts";
import { run } from "../../src/governance/steps/run.ts";
import { timeout } from "../../src/governance/steps/timeout.ts";
import { writeAhead } from "../../src/governance/steps/write-ahead.ts";
import { fileJournal } from "../../src/journal/file.ts";
import { judge } from "../../src/kernel/chain.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { compose, type Handler } from "../../src/kernel/pipeline.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { type Loop, runLoop, startRun } from "../../src/loop/loop.ts";
import { recover } from "../../src/loop/recovery.ts";
import { turnCap, wholeTurn } from "../../src/loop/stops.ts";
import { failover } from "../../src/models/failover.ts";
import { createModel } from "../../src/models/remote.ts";
import { localPlaces } from "../../src/platform/places.ts";
import type { Event } from "../../src/session/events.ts";
import type { Proposal } from "../../src/session/proposal.ts";
import { propose } from "../../src/session/proposal.ts";
import { SessionRecord } from "../../src/session/record.ts";
import { deciding } from "../kit/desk.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
import { startServer, WINDOW } from "../kit/server.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

const registry = new Registry(shopTools, compileTool);
const gate = new Gate(registry);
const events = new Emitter<Event>();
events.on("*", show);
const journal = fileJournal(SHOP);
const session = new SessionRecord({
  name: "lesson",
  listeners: events,
  mask: createMask(),
  journal,
});
await session.load();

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
  maskAndCut(() => window.maxOutput),
  gate.step,
  approval(),
  permission.check,
  fallback((call) => govern(call)),
  retry,
  concurrencyLimit(),
  permission.recheck,
  breaker.check,
  rate.check,
  writeAhead,
  breaker.recheck,
  rate.recheck,
  timeout,
];
const govern: Handler<Proposal> = compose<Proposal, Call>(steps, run);

const scripted = createModel("llamacpp/scripted", { baseUrl: await startServer() });
const real = process.env.LESSON_MODEL;
const model = real ? failover([createModel(real), scripted]) : scripted;
const frame = { system: "You help the customers of a shop.", tools: registry.list() };
const window = new ContextWindow({ frame: () => frame, model: () => model, contextWindow: WINDOW });
const loop: Loop = {
  model,
  govern,
  prepare: (...request) => window.prepare(...request),
  stops: [turnCap(20), circles.stop],
  reviews: [wholeTurn],
};

async function started(): Promise<void> {
  const path = `${SHOP}/lesson.jsonl`;
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  console.log(lines.findLast((line) => line.includes('"call_started"')) ?? "No call has started.");
}

await recover(session, govern);
await repl({
  call: (name, text) => govern(propose(session, name, text)),
  commands: { ...deciding(session, govern, () => runLoop(session, loop)), started },
  isTool: (name) => registry.isEnabled(name),
  prompt: (text) => startRun(session, loop, { prompt: text }),
});
