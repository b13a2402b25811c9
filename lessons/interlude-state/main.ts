/** The events are the only record. Whatever else we want to know is worked out from them. */

import { report } from "../../src/governance/steps/report.ts";
import type { Call } from "../../src/kernel/call/call.ts";
import { type Proposal, propose } from "../../src/kernel/call/call.ts";
import { compileTool, Gate } from "../../src/kernel/call/gate.ts";
import { run } from "../../src/kernel/call/run.ts";
import { compose, type Handler } from "../../src/kernel/call/step.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import type { Event } from "../../src/kernel/record/events.ts";
import { SessionRecord } from "../../src/kernel/record/record.ts";
import { State } from "../../src/kernel/record/state.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { repl } from "../kit/repl.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

const registry = new Registry(shopTools, compileTool);
const gate = new Gate(registry);
const events = new Emitter<Event>();
events.on("*", show);
const session = new SessionRecord({ listeners: events });

const steps = [report, gate.step];
const govern: Handler<Proposal> = compose<Proposal, Call>(steps, run);

const past: Event[] = [];
events.on("*", (event) => past.push(event));

async function fold(): Promise<void> {
  const state = new State();
  for (const event of past) {
    state.apply(event);
    const open = [...state.open.values()].map(({ name }) => name);
    console.log(`${event.type.padEnd(16)} open calls: [${open.join(", ")}]`);
  }
}

await repl({
  call: (name, text) => govern(propose(session, name, text)),
  commands: { fold },
});
