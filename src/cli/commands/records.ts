/** The commands that read journals. They take no lock, so they work on a session that is in use. */

import { existsSync } from "node:fs";
import { readSession } from "../../adapters/journal/catalogue.ts";
import { exactEvent, sessionPaths } from "../../adapters/journal/reading.ts";
import { replay as replayEvents } from "../../adapters/journal/replay.ts";
import { firstPrompt, PROMPT_KEPT, summariesIn } from "../../adapters/journal/summaries.ts";
import { callNumber } from "../../kernel/record/state.ts";
import { foldersFromRoot } from "../../platform/repository.ts";
import type { Action, App } from "../app.ts";
import { createRuntime } from "../runtime.ts";
import { type Config, loadConfig, warnIfUntrusted } from "../settings/config.ts";
import type { Flags } from "../settings/flags.ts";
import { oneLine, table } from "../terminal/style.ts";
import { behindProxy } from "./extensions.ts";
import { filtered, localTime, timeline } from "./timeline.ts";

export const sessions: Action = async (app) => {
  const folder = app.sessions.folder();
  const listed = summariesIn(folder).map((summary) => {
    const { name, modified, status, calls, workspace = "" } = summary;
    const needsRest = app.screen.json && summary.prompt.length === PROMPT_KEPT;
    const prompt = needsRest ? firstPrompt(readSession(folder, name).records) : summary.prompt;
    return { name, modified, status, calls, workspace, prompt };
  });
  const rows = listed.map(({ name, modified, status, calls, workspace, prompt }) => [
    name,
    localTime(modified),
    status,
    `${calls} calls`,
    workspace === app.config().workspace ? "." : workspace,
    oneLine(prompt, 40),
  ]);
  return app.finish(table(rows) || "There are no sessions yet.", { sessions: listed });
};

export const log: Action = async (app, { text, flags }) => {
  const { records, damage, lastHash } = readSession(
    app.sessions.folder(),
    chosen(app, text, flags),
  );
  const shown = filtered(records, flags);
  if (app.screen.json) for (const record of shown) app.screen.data(record);
  else if (shown.length > 0) app.screen.line(timeline(shown));
  const end = lastHash.slice(0, 16);
  const intact = `The chain of ${records.length} records is intact. It ends in ${end}.`;
  return app.finish(damage ?? intact, { intact: !damage, lastHash }, !damage);
};

export const replay: Action = async (app, use) => {
  const { flags } = use;
  const { config: given, text } = behindProxy(loadConfig(flags), use);
  const folder = app.sessions.folder();
  const name = chosen(app, text, flags);
  const { records, damage } = readSession(folder, name);
  if (damage) throw new Error(damage);
  const events = records.map((record) => exactEvent(record, sessionPaths(folder, name)));
  const recorded = records[0]?.workspace;
  const workspace = recorded && existsSync(recorded) ? recorded : undefined;
  const config = seenFrom(workspace, given);
  const { notify, version } = app;
  warnIfUntrusted(config, notify);
  const options = { config, workspace, flags, notify, version, unrecorded: true };
  const { harness } = await createRuntime(options);

  // What is shown comes from the masked events, and only the judging uses the exact ones.
  const reasons: string[] = [];
  let skippedHooks = false;
  harness.on("explained", (event) => {
    reasons.push(event.reason);
    skippedHooks ||= event.skippedHooks === true;
  });
  const replayed = await replayEvents(events, harness, config.values.role).finally(() =>
    harness.close(),
  );
  const proposals = records.filter((each) => each.type === "call_proposed");
  const masked = new Map(proposals.map((each) => [each.callId, each.arguments]));
  const changes = replayed
    .map((call, index) => ({
      ...call,
      arguments: masked.get(call.callId),
      now: { ...call.now, reason: reasons[index] },
    }))
    .filter(({ was, now }) => was !== now.verdict);

  const lines = changes.flatMap(({ callId, tool, arguments: input, was, now }) => [
    `${callNumber(callId)}. ${oneLine(`${tool} ${input}`)}`,
    `   ${was} → ${now.verdict} (${now.step}): ${now.reason}`,
  ]);
  const caveat = skippedHooks ? " Hooks were skipped." : "";
  const summary = `${changes.length} of ${replayed.length} verdicts would change.${caveat}`;
  const data = { changes, replayed: replayed.length };
  return app.finish([...lines, summary].join("\n"), data, changes.length === 0);
};

/** In the same project, a rule keeps its folder. Another project's session takes this one's place. */
function seenFrom(workspace: string | undefined, config: Config): Config {
  const [top = config.workspace] = foldersFromRoot(config.workspace);
  const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);
  if (!workspace || isWithin(workspace, top) || isWithin(top, workspace)) return config;
  return { ...config, layers: config.layers.map((layer) => ({ ...layer, folder: undefined })) };
}

function chosen(app: App, name: string, { session }: Flags): string {
  // In the REPL, a command can have a --session of its own.
  const found = name || (session !== app.flags.session && session) || app.sessions.choose();
  if (found) return found;
  throw new Error('This workspace has no session yet. "sessions" lists all sessions.');
}
