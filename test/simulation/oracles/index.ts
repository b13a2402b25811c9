/**
 * An oracle is `function* (facts, scenario)`, and yields a sentence for each breach that it finds.
 * It knows the manual and imports nothing from `src/`. These are the kernel's. Parts bring their own.
 */

import { hooksOf } from "../parts.ts";
import { atMostOnce } from "./at-most-once.ts";
import { everyWaitEnds } from "./every-wait-ends.ts";
import { judgedIsRun } from "./judged-is-run.ts";
import { judgedLast } from "./judged-last.ts";
import { lifeCycle } from "./life-cycle.ts";
import { oneEnding } from "./one-ending.ts";
import { storedBeforeTold } from "./stored-before-told.ts";
import { trueReports } from "./true-reports.ts";
import { rightVerdicts } from "./verdicts.ts";

export const ORACLES = {
  "What was judged is what runs": judgedIsRun,
  "Judged last": judgedLast,
  "At most once": atMostOnce,
  "One ending": oneEnding,
  "Every wait ends": everyWaitEnds,
  "Stored before told": storedBeforeTold,
  "Verdicts follow the rules": rightVerdicts,
  "A call moves only forward": lifeCycle,
  "Reports are true": trueReports,
  ...Object.assign({}, ...hooksOf("oracles")),
};
