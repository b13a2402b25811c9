/** The eight stages. A check may expect only what a numbered rule of its stage's page states. */
import type { Stage } from "./check.ts";
import { skeleton } from "./checks/1-skeleton.ts";
import { loop } from "./checks/2-loop.ts";
import { validator } from "./checks/3-validator.ts";
import { suggester } from "./checks/4-suggester.ts";
import { events } from "./checks/5-events.ts";
import { permissions } from "./checks/6-permissions.ts";
import { breaker } from "./checks/7-breaker.ts";
import { journal } from "./checks/8-journal.ts";

export const STAGES: readonly Stage[] = [
  skeleton,
  loop,
  validator,
  suggester,
  events,
  permissions,
  breaker,
  journal,
];
