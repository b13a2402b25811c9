/** Paths are judged by where they lead, and commands by what they start. */

import { Gate } from "../../src/governance/gate/gate.ts";
import { modeLink, roleLink, roleNamed } from "../../src/governance/permissions/modes.ts";
import { deniedTools } from "../../src/governance/permissions/rules.ts";
import { createScope } from "../../src/governance/permissions/scope/links.ts";
import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { approval } from "../../src/governance/steps/approval.ts";
import { judge, permissions } from "../../src/governance/steps/permissions.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { compose, type Handler, type Proposal } from "../../src/kernel/pipeline.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { runTool } from "../../src/kernel/run-tool.ts";
import { localPlaces } from "../../src/platform/places.ts";
import type { Event } from "../../src/session/events.ts";
import { SessionRecord } from "../../src/session/record.ts";
import { report } from "../../src/session/report.ts";
import { deciding } from "../kit/desk.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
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
const steps = [permissions((call) => judge(links, call)), approval()];
const afterGate = compose(steps, runTool);
const govern: Handler<Proposal> = compose([report], (call) => gate.step(call, afterGate));

await repl({
  call: (name, text) => govern(session.propose(name, text)),
  commands: deciding(session, govern),
});
