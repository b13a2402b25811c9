/** Every call takes one list of steps, and one of them asks whether it may run. */
import { Gate } from "../../src/governance/gate/gate.ts";
import { deniedTools } from "../../src/governance/permissions/rules.ts";
import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { judge, permissions } from "../../src/governance/steps/permissions.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { compose, type Handler, type Proposal } from "../../src/kernel/pipeline.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { runTool } from "../../src/kernel/run-tool.ts";
import type { Event } from "../../src/session/events.ts";
import { SessionRecord } from "../../src/session/record.ts";
import { report } from "../../src/session/report.ts";
import { repl } from "../kit/repl.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

const registry = new Registry(shopTools);
const gate = new Gate(registry);
const events = new Emitter<Event>();
events.on("*", show);
const session = new SessionRecord({ publish: (event) => events.emit(event) });

const rules = [{ denyTools: ["get_time"] }];
const links = [deniedTools(rules), toolPolicy];
const steps = [permissions((call) => judge(links, call))];
const afterGate = compose(steps, runTool);
const govern: Handler<Proposal> = compose([report], (call) => gate.step(call, afterGate));

await repl({
  call: (name, text) => govern(session.propose(name, text)),
});
