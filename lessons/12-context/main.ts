/** What the model is sent stays within its window. */
import { ContextWindow } from "../../src/context/window.ts";
import { Gate } from "../../src/governance/gate/gate.ts";
import { modeLink, roleLink, roleNamed } from "../../src/governance/permissions/modes.ts";
import { deniedTools } from "../../src/governance/permissions/rules.ts";
import { createScope } from "../../src/governance/permissions/scope/links.ts";
import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { createMask } from "../../src/governance/secrets.ts";
import { approval } from "../../src/governance/steps/approval.ts";
import { concurrencyLimit, rateLimit } from "../../src/governance/steps/limits.ts";
import { judge, permissions } from "../../src/governance/steps/permissions.ts";
import { repetition } from "../../src/governance/steps/repetition.ts";
import { breakers, fallback } from "../../src/governance/steps/resilience.ts";
import { maskAndCut } from "../../src/governance/steps/results.ts";
import { retry } from "../../src/governance/steps/retry.ts";
import { timeout } from "../../src/governance/steps/timeout.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { compose, type Handler, type Proposal } from "../../src/kernel/pipeline.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { runTool } from "../../src/kernel/run-tool.ts";
import { type Loop, runLoop } from "../../src/loop/loop.ts";
import { turnCap, wholeTurn } from "../../src/loop/stops.ts";
import { failover } from "../../src/models/failover.ts";
import { createModel } from "../../src/models/remote.ts";
import { localPlaces } from "../../src/platform/places.ts";
import type { Event } from "../../src/session/events.ts";
import { SessionRecord } from "../../src/session/record.ts";
import { report } from "../../src/session/report.ts";
import { deciding, startRun } from "../kit/desk.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
import { startServer, WINDOW } from "../kit/server.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

const registry = new Registry(shopTools);
const gate = new Gate(registry);
const events = new Emitter<Event>();
events.on("*", show);
const session = new SessionRecord({ publish: (event) => events.emit(event) });

const rules = [{ denyTools: ["get_time"], commands: { allow: ["ls *"], deny: ["rm *"] } }];
const scope = createScope(rules, localPlaces(SHOP));
const role = process.argv[2];
const links = [
  scope.sensitivePaths,
  roleLink(role, roleNamed(role), scope.riskOf),
  deniedTools(rules),
  scope.pathRules,
  scope.commandRules,
  toolPolicy,
  modeLink("default", scope.riskOf),
];
const steps = [
  permissions((call) => judge(links, call)),
  approval(),
  fallback((call) => govern(call)),
  breakers(),
  retry,
  rateLimit(),
  concurrencyLimit(),
  timeout,
];
const afterGate = compose(steps, runTool);
const circles = repetition();
const results = maskAndCut(createMask(), () => window.maxOutput);
const govern: Handler<Proposal> = compose([report, circles.step, results], (call) =>
  gate.step(call, afterGate),
);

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

await repl({
  call: (name, text) => govern(session.propose(name, text)),
  commands: deciding(session, govern, () => runLoop(session, loop)),
  isTool: (name) => registry.isEnabled(name),
  prompt(text) {
    startRun(session, text);
    return runLoop(session, loop);
  },
});
