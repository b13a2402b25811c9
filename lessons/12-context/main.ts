/** What the model is sent stays within its window. */

import { failover } from "../../src/adapters/models/failover.ts";
import { createModel } from "../../src/adapters/models/remote.ts";
import { commands } from "../../src/governance/commands/index.ts";
import { context } from "../../src/governance/context/index.ts";
import { fallback } from "../../src/governance/fallback/index.ts";
import { leakedCalls } from "../../src/governance/leaked-calls/index.ts";
import { limits } from "../../src/governance/limits/index.ts";
import { modes } from "../../src/governance/modes/index.ts";
import { paths, sensitivePaths } from "../../src/governance/paths/index.ts";
import { repair } from "../../src/governance/repair/index.ts";
import { repetition } from "../../src/governance/repetition/index.ts";
import { retry } from "../../src/governance/retry/index.ts";
import { roles } from "../../src/governance/roles/index.ts";
import { rules } from "../../src/governance/rules/index.ts";
import { secrets } from "../../src/governance/secrets/index.ts";
import { toolLists } from "../../src/governance/tool-lists/index.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { assemble } from "../../src/session/assemble.ts";
import { chat } from "../kit/chat.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
import { startServer, WINDOW } from "../kit/server.ts";
import { show } from "../kit/show.ts";
import { toolsFor } from "../kit/tools.ts";

const parts = [
  repair,
  repetition,
  rules,
  sensitivePaths,
  roles,
  toolLists,
  paths,
  commands,
  modes,
  fallback,
  retry,
  limits,
  leakedCalls,
  context,
  secrets,
];
const permissions = { denyTools: ["get_time"], commands: { allow: ["ls *"], deny: ["rm *"] } };
const scripted = createModel("llamacpp/scripted", { baseUrl: await startServer() });
const real = process.env.LESSON_MODEL;
const harness = assemble(parts, {
  tools: toolsFor(parts),
  places: localPlaces(SHOP),
  model: real ? failover([createModel(real), scripted]) : scripted,
  settings: { permissions, role: process.argv[2], maxTurns: 20, contextWindow: WINDOW },
});
harness.on("*", show);

const session = harness.session("lesson");
await repl(chat(harness, session));
await harness.close();
