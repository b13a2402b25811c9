/**
 * The parts of the simulation. Each is beside the tests of what it simulates, and may have:
 *
 *   race, upheaval, orderly   (scenario, draw): adds its features to a scenario of that kind
 *   operations                what a schedule can do, as in operations.ts
 *   hearsFirst, hearsLast     (life, event): a listener before or after the one that notes facts
 *   link                      (hearing): the verdicts that the manual gives, by the link's name
 *   twin                      (scenario): a second scenario, whose facts come as a fact "twin"
 *   oracles                   by name, as in oracles/index.ts
 */

import { context } from "../governance/context/simulated.ts";
import { extensions } from "../governance/extensions/simulated.ts";
import { fallback } from "../governance/fallback/simulated.ts";
import { flow } from "../governance/flow/simulated.ts";
import { limits } from "../governance/limits/simulated.ts";
import { modes } from "../governance/modes/simulated.ts";
import { repetition } from "../governance/repetition/simulated.ts";
import { results } from "../governance/results/simulated.ts";
import { retry } from "../governance/retry/simulated.ts";
import { roles } from "../governance/roles/simulated.ts";
import { sandbox } from "../governance/sandbox/simulated.ts";
import { secrets } from "../governance/secrets/simulated.ts";
import { names } from "../governance/simulated-names.ts";
import { toolLists } from "../governance/tool-lists/simulated.ts";
import { undo } from "../governance/undo/simulated.ts";
import { gate } from "../kernel/call/simulated.ts";
import { loop } from "../kernel/loop/simulated.ts";
import { breaker } from "../kernel/simulated-breaker.ts";
import { session } from "../session/simulated.ts";
import { principals } from "../session/simulated-principals.ts";

const PARTS = [
  gate,
  loop,
  breaker,
  repetition,
  roles,
  toolLists,
  sandbox,
  flow,
  modes,
  fallback,
  retry,
  limits,
  results,
  undo,
  extensions,
  context,
  secrets,
  session,
  principals,
  names,
];

export const hooksOf = (kind) => PARTS.flatMap((part) => part[kind] ?? []);
