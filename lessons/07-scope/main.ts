/** Paths are judged by where they lead, and commands by what they start. */

import type { Call } from "../../src/governance/call.ts";
import { compileTool } from "../../src/governance/gate/compile.ts";
import { Gate } from "../../src/governance/gate/gate.ts";
import { modeLink } from "../../src/governance/permissions/mode.ts";
import { roleLink, roleNamed } from "../../src/governance/permissions/role.ts";
import { createScope } from "../../src/governance/permissions/scope/links.ts";
import { deniedTools } from "../../src/governance/permissions/tool-lists.ts";
import { toolPolicy } from "../../src/governance/permissions/tool-policy.ts";
import { approval } from "../../src/governance/steps/approval.ts";
import { permissions } from "../../src/governance/steps/permissions.ts";
import { report } from "../../src/governance/steps/report.ts";
import { run } from "../../src/governance/steps/run.ts";
import { judge } from "../../src/kernel/chain.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { compose, type Handler } from "../../src/kernel/pipeline.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { localPlaces } from "../../src/platform/places.ts";
import type { Event } from "../../src/session/events.ts";
import type { Proposal } from "../../src/session/proposal.ts";
import { propose } from "../../src/session/proposal.ts";
import { SessionRecord } from "../../src/session/record.ts";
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
const permission = permissions((call) => judge(links, call));
const steps = [report, gate.step, approval(), permission.check];
const govern: Handler<Proposal> = compose<Proposal, Call>(steps, run);

await repl({
  call: (name, text) => govern(propose(session, name, text)),
  commands: deciding(session, govern),
});
