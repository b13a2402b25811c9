/**
 * `bridle-kernel/core`: the harness without the machine. It imports nothing from Node and uses no
 * `eval`, so it runs in a browser or a worker too.
 */

export { postgresJournal } from "./adapters/journal/postgres.ts";
export { failover } from "./adapters/models/failover.ts";
export type { Compaction } from "./governance/context/history.ts";
export type { AddedStep, Allowance, CallView, Extension } from "./governance/extensions/index.ts";
export type { Mode } from "./governance/modes/index.ts";
export type { Places } from "./governance/paths/places.ts";
export type { ActionOptions, CallResult } from "./governance/program.ts";
export type { Role } from "./governance/roles/index.ts";
export type { Access, Permissions } from "./governance/rules/index.ts";
export { complete } from "./governance/side-question.ts";
export { defineTool } from "./governance/standard-schema/index.ts";
export type { Undo } from "./governance/undo/index.ts";
export { createHarness } from "./harness.ts";
export type { Call } from "./kernel/call/call.ts";
export type { Clock } from "./kernel/clock.ts";
export type { Emitter } from "./kernel/emitter.ts";
export type { ModelInput } from "./kernel/loop/model.ts";
export { type Model, ModelError, type ModelRequest, type Turn } from "./kernel/loop/model.ts";
export { type ScriptedTurn, scriptedModel } from "./kernel/loop/scripted.ts";
export type { Ending, Later, Review, Stop } from "./kernel/loop/stops.ts";
export type { Answer, Media, Outcome, Verdict } from "./kernel/outcome.ts";
export type { Ask, Options as HarnessOptions, Settings } from "./kernel/part.ts";
export type {
  ApprovalAnswered,
  CallFinished,
  CallProposed,
  Delta,
  Event,
  Events,
  OfCall,
  Proposer,
  Question,
  RunResult,
  SessionStarted,
  Stamp,
} from "./kernel/record/events.ts";
export type { Block, Finish, Message, Usage } from "./kernel/record/messages.ts";
export type { Opener, SessionView } from "./kernel/record/record.ts";
export type { Registry } from "./kernel/registry.ts";
export type { Asker, Eventually, Principal, Risk, Tool, ToolContext } from "./kernel/tool.ts";
export type { Bounded } from "./schema/bounded.ts";
export type { Issue, Schema } from "./schema/check.ts";
export { compileSchema, type SchemaOptions } from "./schema/compile.ts";
export type { FromSchema } from "./schema/infer.ts";
export type { StandardSchema } from "./schema/standard.ts";
export type { JsonObject } from "./schema/values.ts";
export type { Harness } from "./session/assemble.ts";
export type { Explanation } from "./session/explain.ts";
export type { Journal, StoredSession } from "./session/journal.ts";
export type { ApproveOptions, CallOptions, RejectOptions, RunOptions } from "./session/options.ts";
export type { Decided } from "./session/results.ts";
export type { Session } from "./session/session.ts";
export type { SessionOptions } from "./session/sessions.ts";
export type { Pending } from "./session/unsettled.ts";
