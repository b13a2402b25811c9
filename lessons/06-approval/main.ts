/** Risk decides what needs a person, and a role what is out of the question. */

import { Gate } from "../../src/governance/gate/gate.ts";
import { modeLink, roleLink, roleNamed } from "../../src/governance/permissions/modes.ts";
import { deniedTools } from "../../src/governance/permissions/rules.ts";
import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { approval } from "../../src/governance/steps/approval.ts";
import { judge, permissions } from "../../src/governance/steps/permissions.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { compose, type Handler, type Proposal } from "../../src/kernel/pipeline.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { runTool } from "../../src/kernel/run-tool.ts";
import type { Event } from "../../src/session/events.ts";
import { SessionRecord } from "../../src/session/record.ts";
import { report } from "../../src/session/report.ts";
import { deciding } from "../kit/desk.ts";
import { repl } from "../kit/repl.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

const registry = new Registry(shopTools);
const gate = new Gate(registry);
const events = new Emitter<Event>();
events.on("*", show);
const session = new SessionRecord({ publish: (event) => events.emit(event) });

const rules = [{ denyTools: ["get_time"] }];
const role = process.argv[2];
const links = [
  roleLink(role, roleNamed(role)),
  deniedTools(rules),
  toolPolicy,
  modeLink("default"),
];
const steps = [permissions((call) => judge(links, call)), approval()];
const afterGate = compose(steps, runTool);
const govern: Handler<Proposal> = compose([report], (call) => gate.step(call, afterGate));

await repl({
  call: (name, text) => govern(session.propose(name, text)),
  commands: deciding(session, govern),
});
