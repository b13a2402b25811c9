/**
 * `bridle-kernel/core`: the harness without the machine. It imports nothing from Node and uses no
 * `eval`, so it runs in a browser or a worker too.
 */

export type { Extension, Harness, HarnessOptions } from "./api.ts";
export type { Role } from "./governance/permissions/role.ts";
export type { Permissions } from "./governance/permissions/rules.ts";
export type { Places } from "./governance/permissions/scope/places.ts";
export type { Settings } from "./governance/settings.ts";
export type { AddedStep, CallView } from "./governance/steps/added.ts";
export type { Ask } from "./governance/steps/approval.ts";
export { createHarness } from "./harness.ts";
export { postgresJournal } from "./journal/postgres.ts";
export type { Clock } from "./kernel/clock.ts";
export type { Answer, Media, Outcome, Verdict } from "./kernel/outcome.ts";
export {
  defineTool,
  type Principal,
  type Risk,
  type Tool,
  type ToolContext,
} from "./kernel/tool.ts";
export { complete, type Model, ModelError, type ModelRequest, type Turn } from "./loop/model.ts";
export type { CallResult, Decided } from "./loop/results.ts";
export type { Session } from "./loop/session.ts";
export type { SessionOptions } from "./loop/sessions.ts";
export type { Ending } from "./loop/stops.ts";
export { failover } from "./models/failover.ts";
export { type ScriptedTurn, scriptedModel } from "./models/scripted.ts";
export type { Issue, Schema } from "./schema/check.ts";
export { compileSchema, type SchemaOptions } from "./schema/compile.ts";
export type { FromSchema } from "./schema/infer.ts";
export type { Delta, Event, Explanation, Mode, Question, RunResult } from "./session/events.ts";
export type { Journal, StoredSession } from "./session/journal.ts";
export type { Block, Message } from "./session/messages.ts";
export type { SessionView } from "./session/record.ts";
