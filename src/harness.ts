/**
 * The whole product: the kernel, and these parts. The kernel fixes the stages that a call goes
 * through (`kernel/call/pipeline.ts`). Within a stage, the order of this list decides.
 */
import { answerSchema } from "./governance/answer-schema/index.ts";
import { commands } from "./governance/commands/index.ts";
import { context } from "./governance/context/index.ts";
import { extensions } from "./governance/extensions/index.ts";
import { fallback } from "./governance/fallback/index.ts";
import { flow } from "./governance/flow/index.ts";
import { leakedCalls } from "./governance/leaked-calls/index.ts";
import { limits } from "./governance/limits/index.ts";
import { modes } from "./governance/modes/index.ts";
import { ownFields } from "./governance/own-fields/index.ts";
import { paths, sensitivePaths } from "./governance/paths/index.ts";
import { repair } from "./governance/repair/index.ts";
import { repetition } from "./governance/repetition/index.ts";
import { results } from "./governance/results/index.ts";
import { retry } from "./governance/retry/index.ts";
import { roles } from "./governance/roles/index.ts";
import { rules } from "./governance/rules/index.ts";
import { sandbox } from "./governance/sandbox/index.ts";
import { secrets } from "./governance/secrets/index.ts";
import { standardSchema } from "./governance/standard-schema/index.ts";
import { toolLists } from "./governance/tool-lists/index.ts";
import { undo } from "./governance/undo/index.ts";
import type { Options, Part } from "./kernel/part.ts";
import { assemble, type Harness } from "./session/assemble.ts";

export const PARTS: readonly Part[] = [
  // Is it well formed?
  ownFields,
  repair,
  repetition,

  // May it run? These are the links of the permission chain, in order.
  rules,
  sensitivePaths,
  roles,
  toolLists,
  paths,
  commands,
  sandbox,
  flow,
  modes,

  // What if the tool is down, busy or wrong? A fallback comes after the last retry.
  fallback,
  retry,
  limits,
  results,
  undo,

  // Outside code. A schema parses the input that the added steps have settled on.
  leakedCalls,
  extensions,
  standardSchema,
  answerSchema,

  // What may a model, or a log, be shown?
  context,
  secrets,
];

/** Throws for a programmer's mistake: a duplicate name, a broken schema, a misspelt setting. */
export function createHarness(options: Options = {}): Harness {
  return assemble(PARTS, options);
}
