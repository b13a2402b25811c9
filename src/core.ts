/**
 * `bridle-kernel/core`: the harness without the machine. It imports nothing from Node and uses no
 * `eval`, so it runs in a browser or a worker too.
 */

export { postgresJournal } from "./adapters/journal/postgres.ts";
export { failover } from "./adapters/models/failover.ts";
export type { AddedStep, CallView, Extension } from "./governance/extensions/index.ts";
export type { Mode } from "./governance/modes/index.ts";
export type { Places } from "./governance/paths/places.ts";
export type { CallResult } from "./governance/program.ts";
export type { Role } from "./governance/roles/index.ts";
export type { Permissions } from "./governance/rules/index.ts";
export { complete } from "./governance/side-question.ts";
export { defineTool } from "./governance/standard-schema/index.ts";
export { createHarness } from "./harness.ts";
export type { Clock } from "./kernel/clock.ts";
export { type Model, ModelError, type ModelRequest, type Turn } from "./kernel/loop/model.ts";
export { type ScriptedTurn, scriptedModel } from "./kernel/loop/scripted.ts";
export type { Ending } from "./kernel/loop/stops.ts";
export type { Answer, Media, Outcome, Verdict } from "./kernel/outcome.ts";
export type { Ask, Options as HarnessOptions, Settings } from "./kernel/part.ts";
export type { Delta, Event, Question, RunResult } from "./kernel/record/events.ts";
export type { Block, Message } from "./kernel/record/messages.ts";
export type { SessionView } from "./kernel/record/record.ts";
export type { Principal, Risk, Tool, ToolContext } from "./kernel/tool.ts";
export type { Issue, Schema } from "./schema/check.ts";
export { compileSchema, type SchemaOptions } from "./schema/compile.ts";
export type { FromSchema } from "./schema/infer.ts";
export type { Harness } from "./session/assemble.ts";
export type { Explanation } from "./session/explain.ts";
export type { Journal, StoredSession } from "./session/journal.ts";
export type { Decided } from "./session/results.ts";
export type { Session } from "./session/session.ts";
export type { SessionOptions } from "./session/sessions.ts";
