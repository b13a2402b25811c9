/** What happened is on disk before it matters, so a crash repeats nothing. */

import { existsSync, readFileSync } from "node:fs";
import { fileJournal } from "../../src/adapters/journal/file.ts";
import { failover } from "../../src/adapters/models/failover.ts";
import { createModel } from "../../src/adapters/models/remote.ts";
import { commands } from "../../src/governance/commands/index.ts";
import { context } from "../../src/governance/context/index.ts";
import { fallback } from "../../src/governance/fallback/index.ts";
import { leakedCalls } from "../../src/governance/leaked-calls/index.ts";
import { limits } from "../../src/governance/limits/index.ts";
import { modes } from "../../src/governance/modes/index.ts";
import { ownFields } from "../../src/governance/own-fields/index.ts";
import { paths, sensitivePaths } from "../../src/governance/paths/index.ts";
import { repair } from "../../src/governance/repair/index.ts";
import { repetition } from "../../src/governance/repetition/index.ts";
import { retry } from "../../src/governance/retry/index.ts";
import { roles } from "../../src/governance/roles/index.ts";
import { rules } from "../../src/governance/rules/index.ts";
import { secrets } from "../../src/governance/secrets/index.ts";
import { toolLists } from "../../src/governance/tool-lists/index.ts";
import { undo } from "../../src/governance/undo/index.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { assemble } from "../../src/session/assemble.ts";
import { chat } from "../kit/chat.ts";
import { SHOP } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
import { startServer, WINDOW } from "../kit/server.ts";
import { show } from "../kit/show.ts";
import { toolsFor } from "../kit/tools.ts";

const parts = [
  ownFields,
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
  undo,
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
  journal: fileJournal(SHOP),
  settings: { permissions, role: process.argv[2], maxTurns: 20, contextWindow: WINDOW },
});
harness.on("*", show);

async function started(): Promise<void> {
  const path = `${SHOP}/lesson.jsonl`;
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  console.log(lines.findLast((line) => line.includes('"call_started"')) ?? "No call has started.");
}

const session = harness.session("lesson");
await session.recover();
await repl(chat(harness, session, { started }));
await harness.close();
