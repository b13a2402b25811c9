/** Runs one task in a workspace of its own, and scores it from its events. */

import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { suppliedIn } from "../../extensions/knowledge/assembly.ts";
import { SEARCH } from "../../extensions/knowledge/citations.ts";
import { argumentsIfReadable } from "../../governance/repair/repair.ts";
import { GATE_CODES, messageOf } from "../../kernel/outcome.ts";
import type { Event } from "../../kernel/record/events.ts";
import { writeAtomic } from "../../platform/atomic.ts";
import { foldersFromRoot } from "../../platform/repository.ts";
import { literally, quote } from "../../schema/values.ts";
import type { Harness } from "../../session/assemble.ts";
import { type CallCounts, type MadeCall, scoreCalls } from "./calls.ts";
import { type Observed, type RetrievalCounts, scoreRetrieval } from "./retrieval.ts";
import type { Task } from "./tasks.ts";

/** Makes the harness under test. `state` is for what it would keep, and `mirror` stands for `/`. */
export type SetUp = (
  task: Task,
  folders: { workspace: string; state: string; mirror: string },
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

/** Never rejects: a task that crashes has failed. The scratch workspace's path ends in `subfolder`. */
export async function runTask(
  task: Task,
  setUp: SetUp,
  signal?: AbortSignal,
  subfolder = "",
): Promise<Trial> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bridle-eval-")));
  const events: Event[] = [];
  let found: Pick<Observed, "ranked" | "conflicted"> = { ranked: [], conflicted: [] };
  try {
    // The copy has the real workspace's path below the mirror, so every rule can be read in both.
    const mirror = join(scratch, "copy");
    const workspace = join(mirror, foldersFromRoot(process.cwd())[0] ?? "", subfolder);
    mkdirSync(workspace, { recursive: true });
    for (const [name, content] of Object.entries(task.files ?? {})) {
      writeAtomic(join(workspace, name), content);
    }
    const { harness, retrieve } = await setUp(task, {
      workspace,
      mirror,
      state: join(scratch, "state"),
    });
    try {
      harness.on("*", (event) => event.agent ?? events.push(event));
      found = (await retrieve?.(task.prompt)) ?? found;
      const session = harness.session("eval", { unattended: true });
      const { reason, text, detail = "" } = await session.run(task.prompt, { signal });
      const failure = reason === "done" ? wrongFile(task, workspace) : `${reason}: ${detail}`;
      return score(task, events, { ...found, answer: text }, failure);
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
  failure?: string,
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

  const problem = failure ?? problemWith(task, seen.answer, { calls, retrieval });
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
  const hasMore = task.answer || task.calls || task.filesAfter;
  if (hasMore || retrieval?.reached === retrieval?.needed) return undefined;
  return "a needed document did not reach the model";
}

/** A model may say "done" whatever happened, so this looks at the disk. */
function wrongFile({ filesAfter = {} }: Task, workspace: string): string | undefined {
  for (const [name, wanted] of Object.entries(filesAfter)) {
    const path = join(workspace, name);
    const entry = statSync(path, { throwIfNoEntry: false });
    if (wanted === null && entry) return `${name} should not exist`;
    if (wanted === null) continue;
    if (!entry?.isFile()) return `there is no file ${name}`;
    const text = readFileSync(path, "utf8");
    const isRight =
      typeof wanted === "string" ? text === wanted : wanted.every((part) => text.includes(part));
    if (!isRight) return `${name} should hold ${quote(wanted)}, and holds ${quote(text)}`;
  }
  return undefined;
}

/** The model's calls, with their arguments as the gate mended them. */
function madeCalls(events: readonly Event[]): MadeCall[] {
  const verdicts = events.filter((event) => event.type === "call_judged");
  const endings = events.filter((event) => event.type === "call_finished");
  const proposals = events.filter((event) => event.type === "call_proposed");
  const byModel = proposals.filter(({ by }) => by === "model");
  return byModel.map(({ callId, tool, arguments: text }) => {
    const mended = verdicts.findLast((each) => each.callId === callId && each.input)?.input;
    const { status = "refused", code } = endings.find((each) => each.callId === callId) ?? {};
    const isMalformed = GATE_CODES.some((each) => each === code);
    const input = mended ?? argumentsIfReadable(text) ?? { unreadable: text };
    return { name: tool, arguments: input, status, isMalformed };
  });
}

/** In these scripts, no space marks a word's end. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}\p{scx=Laoo}\p{scx=Khmr}\p{scx=Mymr}]/u;
/** A character that continues a word. */
const IN_WORD = `(?!${UNSPACED.source})[\\p{L}\\p{N}_]`;

/** As whole words: "2000" does not hold "200", nor "know" "no". */
function holds(answer: string, written: string): boolean {
  const words = written.normalize();
  const start = new RegExp(`^${IN_WORD}`, "u").test(words) ? `(?<!${IN_WORD})` : "";
  const end = new RegExp(`${IN_WORD}$`, "u").test(words) ? `(?!${IN_WORD})` : "";
  return new RegExp(start + literally(words) + end, "iu").test(answer.normalize());
}
