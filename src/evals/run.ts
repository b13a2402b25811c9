/** Runs one task in a workspace of its own, and scores it from its events. */

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Harness } from "../api.ts";
import { argumentsIfReadable } from "../governance/gate/repair.ts";
import { literally } from "../governance/permissions/wildcard.ts";
import { messageOf } from "../kernel/outcome.ts";
import { suppliedIn } from "../knowledge/assembly.ts";
import { SEARCH } from "../knowledge/citations.ts";
import { writeAtomic } from "../platform/atomic.ts";
import type { Event } from "../session/events.ts";
import { type CallCounts, type MadeCall, scoreCalls } from "./calls.ts";
import { type Observed, type RetrievalCounts, scoreRetrieval } from "./retrieval.ts";
import type { Task } from "./tasks.ts";

/** Makes the harness under test. `state` is a scratch folder for what it would keep. */
export type SetUp = (
  task: Task,
  folders: { workspace: string; state: string },
) => Promise<{
  readonly harness: Harness;
  retrieve?(query: string): Promise<Pick<Observed, "ranked" | "conflicted">>;
}>;

export interface Trial {
  readonly id?: string;
  readonly scenario: string;
  readonly passed: boolean;
  /** Why it did not. */
  readonly problem?: string;
  readonly calls?: CallCounts;
  readonly retrieval?: RetrievalCounts;
}

/** Finding things is the way to a task's calls, and counts as one only if the task expects it. */
const HELPERS = [SEARCH, "find_tools"];

/** Never rejects: a task that crashes has failed. */
export async function runTask(task: Task, setUp: SetUp, signal?: AbortSignal): Promise<Trial> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bridle-eval-")));
  const events: Event[] = [];
  let found: Pick<Observed, "ranked" | "conflicted"> = { ranked: [], conflicted: [] };
  try {
    const workspace = join(scratch, "workspace");
    mkdirSync(workspace);
    for (const [name, content] of Object.entries(task.files ?? {})) {
      writeAtomic(join(workspace, name), content);
    }
    const { harness, retrieve } = await setUp(task, { workspace, state: join(scratch, "state") });
    try {
      harness.on("*", (event) => event.agent ?? events.push(event));
      found = (await retrieve?.(task.prompt)) ?? found;
      const session = harness.session("eval", { unattended: true });
      const { reason, text, detail = "" } = await session.run(task.prompt, { signal });
      const stopped = reason === "done" ? undefined : `${reason}: ${detail}`;
      return score(task, events, { ...found, answer: text }, stopped);
    } finally {
      await harness.close();
    }
  } catch (error) {
    return score(task, events, { ...found, answer: "" }, `crashed: ${messageOf(error)}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function score(
  task: Task,
  events: readonly Event[],
  seen: Omit<Observed, "supplied">,
  stopped?: string,
): Trial {
  const supplied = events.flatMap((event) => {
    if (event.type === "note_added") return suppliedIn(event.text);
    return event.type === "call_finished" && event.tool === SEARCH ? suppliedIn(event.output) : [];
  });
  const counted = madeCalls(events).filter(
    ({ name }) => !HELPERS.includes(name) || task.calls?.some((call) => call.name === name),
  );
  const calls = task.calls && scoreCalls(task.calls, counted);
  const retrieval = task.documents?.length
    ? scoreRetrieval(task.documents, { ...seen, supplied })
    : undefined;

  const problem = stopped ?? problemWith(task, seen.answer, { calls, retrieval });
  const { id, scenario = "all" } = task;
  return { id, scenario, passed: !problem, problem, calls, retrieval };
}

function problemWith(
  task: Task,
  answer: string,
  { calls, retrieval }: Pick<Trial, "calls" | "retrieval">,
): string | undefined {
  const errors = Object.entries(calls ?? {}).filter(([kind, count]) => kind !== "correct" && count);
  if (errors.length > 0) return errors.map(([kind, count]) => `${count} ${kind}`).join(", ");
  const lacking = [task.answer ?? []].flat().find((words) => !holds(answer, words));
  if (lacking) return `the answer lacks "${lacking}"`;
  // With more to go by, documents only explain. Else a set-up without retrieval could never pass.
  if (task.answer || task.calls || retrieval?.reached === retrieval?.needed) return undefined;
  return "a needed document did not reach the model";
}

/** The model's calls, with their arguments as the gate mended them. */
function madeCalls(events: readonly Event[]): MadeCall[] {
  const verdicts = events.filter((event) => event.type === "call_judged");
  const proposals = events.filter((event) => event.type === "call_proposed");
  const byModel = proposals.filter(({ by }) => by === "model");
  return byModel.map(({ callId, tool, arguments: text }) => {
    const own = verdicts.filter((each) => each.callId === callId);
    const mended = own.findLast(({ input }) => input)?.input;
    // One that only lacks a person's approval was well chosen. One that the rules deny was not.
    const isVoid = (own.at(-1)?.verdict ?? "deny") === "deny";
    const input = mended ?? argumentsIfReadable(text) ?? { unreadable: text };
    return { name: tool, arguments: input, isVoid };
  });
}

/** As whole words: "2000" does not hold "200", nor "know" "no". */
function holds(answer: string, words: string): boolean {
  const start = /^\w/.test(words) ? "\\b" : "";
  const end = /\w$/.test(words) ? "\\b" : "";
  return new RegExp(start + literally(words) + end, "i").test(answer);
}
