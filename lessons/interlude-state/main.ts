/** The events are the only record. Whatever else we want to know is worked out from them. */
import { repair } from "../../src/governance/repair/index.ts";
import { propose } from "../../src/kernel/call/call.ts";
import { createKernel } from "../../src/kernel/kernel.ts";
import type { Event } from "../../src/kernel/record/events.ts";
import { State } from "../../src/kernel/record/state.ts";
import { repl } from "../kit/repl.ts";
import { show } from "../kit/show.ts";
import { toolsFor } from "../kit/tools.ts";

const parts = [repair];
const kernel = createKernel({ tools: toolsFor(parts) }, parts);
const session = kernel.open("lesson");
session.events.on("*", show);

const past: Event[] = [];
session.events.on("*", (event) => past.push(event));

async function fold(): Promise<void> {
  const state = new State();
  for (const event of past) {
    state.apply(event);
    const open = [...state.open.values()].map(({ name }) => name);
    console.log(`${event.type.padEnd(16)} open calls: [${open.join(", ")}]`);
  }
}

await repl({
  call: (name, text) => kernel.govern(propose(session, name, text)),
  commands: { fold },
});
