/**
 * `bridle-kernel/core`: the harness without the machine. It imports nothing from Node and uses no
 * `eval`, so it runs in a browser or a worker too.
 */

export type { Extension, Harness, HarnessOptions } from "./session/api.ts";
export type { Role } from "./governance/roles/index.ts";
export type { Permissions } from "./governance/rules/rules.ts";
export type { Places } from "./governance/paths/places.ts";
export type { Settings } from "./governance/settings.ts";
export type { AddedStep, CallView } from "./governance/extensions/added.ts";
export type { Ask } from "./kernel/call/approval.ts";
export { createHarness } from "./harness.ts";
export { postgresJournal } from "./adapters/journal/postgres.ts";
export type { Clock } from "./kernel/clock.ts";
export type { Answer, Media, Outcome, Verdict } from "./kernel/outcome.ts";
export {
  defineTool,
  type Principal,
  type Risk,
  type Tool,
  type ToolContext,
} from "./kernel/tool.ts";
export { complete, type Model, ModelError, type ModelRequest, type Turn } from "./kernel/loop/model.ts";
export type { CallResult, Decided } from "./session/results.ts";
export type { Session } from "./session/session.ts";
export type { SessionOptions } from "./session/sessions.ts";
export type { Ending } from "./kernel/loop/stops.ts";
export { failover } from "./adapters/models/failover.ts";
export { type ScriptedTurn, scriptedModel } from "./kernel/loop/scripted.ts";
export type { Issue, Schema } from "./schema/check.ts";
export { compileSchema, type SchemaOptions } from "./schema/compile.ts";
export type { FromSchema } from "./schema/infer.ts";
export type { Delta, Event, Explanation, Mode, Question, RunResult } from "./kernel/record/events.ts";
export type { Journal, StoredSession } from "./session/journal.ts";
export type { Block, Message } from "./kernel/record/messages.ts";
export type { SessionView } from "./kernel/record/record.ts";
