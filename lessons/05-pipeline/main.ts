/** Every call takes one list of steps, and one of them asks whether it may run. */

import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { report } from "../../src/governance/steps/report.ts";
import { deniedTools } from "../../src/governance/tool-lists/index.ts";
import type { Call, Proposal } from "../../src/kernel/call/call.ts";
import { propose } from "../../src/kernel/call/call.ts";
import { compileTool, Gate } from "../../src/kernel/call/gate.ts";
import { permissions } from "../../src/kernel/call/judge.ts";
import { run } from "../../src/kernel/call/run.ts";
import { compose, type Handler } from "../../src/kernel/call/step.ts";
import { judge } from "../../src/kernel/chain.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import type { Event } from "../../src/kernel/record/events.ts";
import { SessionRecord } from "../../src/kernel/record/record.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { repl } from "../kit/repl.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

const registry = new Registry(shopTools, compileTool);
const gate = new Gate(registry);
const events = new Emitter<Event>();
events.on("*", show);
const session = new SessionRecord({ listeners: events });

const rules = [{ denyTools: ["get_time"] }];
const links = [deniedTools(rules), toolPolicy];
const permission = permissions((call) => judge(links, call));
const steps = [report, gate.step, permission.check];
const govern: Handler<Proposal> = compose<Proposal, Call>(steps, run);

await repl({
  call: (name, text) => govern(propose(session, name, text)),
});
