/** Every call ends, a safe one is tried again, and none comes too often. */

import { commands } from "../../src/governance/commands/index.ts";
import { limits } from "../../src/governance/limits/index.ts";
import { modes } from "../../src/governance/modes/index.ts";
import { paths, sensitivePaths } from "../../src/governance/paths/index.ts";
import { repair } from "../../src/governance/repair/index.ts";
import { retry } from "../../src/governance/retry/index.ts";
import { roles } from "../../src/governance/roles/index.ts";
import { rules } from "../../src/governance/rules/index.ts";
import { toolLists } from "../../src/governance/tool-lists/index.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { assemble } from "../../src/session/assemble.ts";
import { chat } from "../kit/chat.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
import { show } from "../kit/show.ts";
import { toolsFor } from "../kit/tools.ts";

const parts = [
  repair,
  rules,
  sensitivePaths,
  roles,
  toolLists,
  paths,
  commands,
  modes,
  retry,
  limits,
];
const permissions = { denyTools: ["get_time"], commands: { allow: ["ls *"], deny: ["rm *"] } };
const harness = assemble(parts, {
  tools: toolsFor(parts),
  places: localPlaces(SHOP),
  settings: { permissions, role: process.argv[2] },
});
harness.on("*", show);

const session = harness.session("lesson");
await repl(chat(harness, session));
await harness.close();
