/** Risk decides what needs a person, and a role what is out of the question. */

import { modes } from "../../src/governance/modes/index.ts";
import { repair } from "../../src/governance/repair/index.ts";
import { roles } from "../../src/governance/roles/index.ts";
import { rules } from "../../src/governance/rules/index.ts";
import { toolLists } from "../../src/governance/tool-lists/index.ts";
import { assemble } from "../../src/session/assemble.ts";
import { chat } from "../kit/chat.ts";
import { repl } from "../kit/repl.ts";
import { show } from "../kit/show.ts";
import { toolsFor } from "../kit/tools.ts";

const parts = [repair, rules, roles, toolLists, modes];
const permissions = { denyTools: ["get_time"] };
const harness = assemble(parts, {
  tools: toolsFor(parts),
  settings: { permissions, role: process.argv[2] },
});
harness.on("*", show);

const session = harness.session("lesson");
await repl(chat(harness, session));
await harness.close();
