/** Every call ends, a safe one is tried again, and none comes too often. */

import { commandRules } from "../../src/governance/commands/link.ts";
import { concurrencyLimit } from "../../src/governance/limits/concurrency.ts";
import { rateLimit } from "../../src/governance/limits/rate-limit.ts";
import { modeLink } from "../../src/governance/modes/index.ts";
import { footprints } from "../../src/governance/paths/footprint.ts";
import { sensitivePaths } from "../../src/governance/paths/index.ts";
import { pathRules } from "../../src/governance/paths/links.ts";
import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { retry } from "../../src/governance/retry/index.ts";
import { roleLink, roleNamed } from "../../src/governance/roles/index.ts";
import { report } from "../../src/governance/steps/report.ts";
import { deniedTools } from "../../src/governance/tool-lists/index.ts";
import { approval } from "../../src/kernel/call/approval.ts";
import type { Call, Proposal } from "../../src/kernel/call/call.ts";
import { propose } from "../../src/kernel/call/call.ts";
import { compileTool, Gate } from "../../src/kernel/call/gate.ts";
import { permissions } from "../../src/kernel/call/judge.ts";
import { run } from "../../src/kernel/call/run.ts";
import { compose, type Handler } from "../../src/kernel/call/step.ts";
import { timeout } from "../../src/kernel/call/timeout.ts";
import { judge } from "../../src/kernel/chain.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import type { Event } from "../../src/kernel/record/events.ts";
import { SessionRecord } from "../../src/kernel/record/record.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { deciding } from "../kit/desk.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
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
const steps = [
  report,
  gate.step,
  approval(),
  permission.check,
  retry,
  concurrencyLimit(),
  permission.recheck,
  rate.check,
  timeout,
];
const govern: Handler<Proposal> = compose<Proposal, Call>(steps, run);

await repl({
  call: (name, text) => govern(propose(session, name, text)),
  commands: deciding(session, govern),
});
