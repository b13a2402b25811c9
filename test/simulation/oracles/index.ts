/**
 * An oracle is `function* (facts, scenario)`, and yields a sentence for each breach that it finds.
 * It knows the manual and imports nothing from `src/`. To add one, write its file and list it here.
 */
import { atMostOnce } from "./at-most-once.ts";
import { everyWaitEnds } from "./every-wait-ends.ts";
import { judgedIsRun } from "./judged-is-run.ts";
import { judgedLast } from "./judged-last.ts";
import { limitsCountStarts } from "./limits-count-starts.ts";
import { oneEnding } from "./one-ending.ts";
import { readIsNotObeyed } from "./read-is-not-obeyed.ts";
import { service } from "./service.ts";
import { storedBeforeTold } from "./stored-before-told.ts";
import { trueReports } from "./true-reports.ts";

export const ORACLES = {
  "What was judged is what runs": judgedIsRun,
  "Judged last": judgedLast,
  "At most once": atMostOnce,
  "One ending": oneEnding,
  "Limits count starts": limitsCountStarts,
  "Every wait ends": everyWaitEnds,
  "Stored before told": storedBeforeTold,
  "Read is not obeyed": readIsNotObeyed,
  "A service gets what it asks for": service,
  "Reports are true": trueReports,
};
