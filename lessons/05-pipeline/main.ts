/** Every call takes one list of steps, and one of them asks whether it may run. */
import { repair } from "../../src/governance/repair/index.ts";
import { rules } from "../../src/governance/rules/index.ts";
import { toolLists } from "../../src/governance/tool-lists/index.ts";
import { propose } from "../../src/kernel/call/call.ts";
import { createKernel } from "../../src/kernel/kernel.ts";
import { repl } from "../kit/repl.ts";
import { show } from "../kit/show.ts";
import { toolsFor } from "../kit/tools.ts";

const parts = [repair, rules, toolLists];
const permissions = { denyTools: ["get_time"], allowTools: ["refund"] };
const kernel = createKernel({ tools: toolsFor(parts), settings: { permissions } }, parts);
const session = kernel.open("lesson");
session.events.on("*", show);

await repl({
  call: (name, text) => kernel.govern(propose(session, name, text)),
});
