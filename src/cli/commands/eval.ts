/** `eval FILE`: runs tasks on the set-up that the flags describe, and on a baseline beside it. */

import { relative } from "node:path";
import type { Knowledge } from "../../extensions/knowledge/knowledge.ts";
import type { Model } from "../../kernel/loop/model.ts";
import { scriptedModel } from "../../kernel/loop/scripted.ts";
import { onceEach } from "../../platform/once.ts";
import { foldersFromRoot } from "../../platform/repository.ts";
import type { Action, App } from "../app.ts";
import { runTask, type SetUp, type Trial } from "../evals/run.ts";
import { reportOn } from "../evals/statistics.ts";
import { readTasks, type Task } from "../evals/tasks.ts";
import { EXIT } from "../exit.ts";
import { createRuntime } from "../runtime.ts";
import { type Config, loadConfig, warnIfUntrusted, withLayer } from "../settings/config.ts";
import type { Flags } from "../settings/flags.ts";
import { modelFrom } from "../settings/models.ts";
import { evalTable } from "./eval-table.ts";

export const evaluate: Action = async (app, { text: path, flags, signal }) => {
  const threshold = Number(flags.threshold ?? 0);
  if (!(threshold >= 0 && threshold <= 1)) {
    throw new Error("--threshold is a pass rate from 0 to 1, such as 0.9.");
  }
  const tasks = readTasks(path);
  const config = loadConfig(flags);
  warnIfUntrusted(config, app.notify);
  // Path rules from the folders above lead down to the workspace by this way.
  const subfolder = relative(foldersFromRoot(config.workspace)[0] ?? "", config.workspace);
  const ours = await prepare(app, config, flags, tasks);

  // Tasks that need documents are compared with a run without retrieval, even with no --against.
  const measuresGain =
    config.values.knowledge &&
    tasks.some((task) => task.documents && (task.answer || task.calls || task.filesAfter));
  const name = flags.against ?? (measuresGain ? "no retrieval" : undefined);
  const other = flags.against
    ? withLayer(loadConfig({ ...flags, config: undefined }), flags.against)
    : withLayer(config, { source: "eval", values: { knowledge: false } });
  const theirs = name === undefined ? undefined : await prepare(app, other, flags, tasks);

  const trials: Trial[] = [];
  const baseline: Trial[] = [];
  for (const [index, task] of tasks.entries()) {
    const progress = `task ${index + 1} of ${tasks.length}: ${task.id}`;
    if (app.screen.live) app.screen.spin(progress);
    else app.screen.aside(progress);
    trials.push(await runTask(task, ours.setUp, signal, subfolder));
    if (theirs) baseline.push(await runTask(task, theirs.setUp, signal, subfolder));
    if (signal?.aborted) return EXIT.interrupted;
  }

  const against = name === undefined ? undefined : { name, trials: baseline };
  const report = reportOn(ours.model, trials, against);
  return app.finish(evalTable(report), { report }, report.overall.passRate >= threshold);
};

/** Rejects now for what would otherwise fail every task: bad settings, no model. */
async function prepare(
  app: App,
  config: Config,
  flags: Flags,
  tasks: readonly Task[],
): Promise<{ setUp: SetUp; model: string }> {
  const named = modelFrom(config.values, flags);
  const unscripted = tasks.find(({ script }) => !script);
  if (!named && unscripted) {
    const wayOut = 'Add --model, or give it a "script".';
    throw new Error(`The task "${unscripted.id}" needs a model. ${wayOut}`);
  }

  const shared = { config, flags, notify: onceEach(app.notify), version: app.version };
  await (await createRuntime({ ...shared, unrecorded: true })).harness.close();

  const model = named && flags.script ? acrossSessions(named) : named;
  const setUp: SetUp = async (task, folders) => {
    const { harness, extensions, mayRead } = await createRuntime({
      ...shared,
      ...folders,
      model: model ?? scriptedModel(task.script ?? []),
    });
    for (const extension of extensions.values()) await extension.begin?.("eval", false);
    const knowledge = extensions.get("knowledge") as Knowledge | undefined;
    return { harness, retrieve: knowledge && ((query) => knowledge.retrieve(query, mayRead)) };
  };
  return { setUp, model: named?.name ?? "scripted" };
}

/** One script serves all the tasks in turn, though each is a session of its own. */
function acrossSessions(scripted: Model): Model {
  let turns = 0;
  return {
    name: scripted.name,
    stream(request, onDelta) {
      const turn = request.turn === undefined ? undefined : turns++;
      return scripted.stream({ ...request, turn }, onDelta);
    },
  };
}
