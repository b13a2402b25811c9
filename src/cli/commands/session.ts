/** The commands that move a session on: decide, resume, undo, compact, clear. */

import { readSession } from "../../adapters/journal/catalogue.ts";
import { summariesIn } from "../../adapters/journal/summaries.ts";
import type { CallResult } from "../../governance/program.ts";
import type { Event, Question } from "../../kernel/record/events.ts";
import { textOf } from "../../kernel/record/messages.ts";
import { callNumber } from "../../kernel/record/state.ts";
import { revealed } from "../../kernel/text.ts";
import type { Decided } from "../../session/results.ts";
import { internalsOf, type Session } from "../../session/session.ts";
import { stateAfter } from "../../session/stored.ts";
import type { Action, App } from "../app.ts";
import { EXIT, exitCodeOf } from "../exit.ts";
import { userName } from "../terminal/question.ts";
import { indent, oneLine } from "../terminal/style.ts";

export const approve: Action = (app, { text, signal }) =>
  decide(app, text, async (session, { callId, tool }, rest) => {
    if (rest) throw new Error(`No waiting call has the id "${rest}".\n${describeWaiting(session)}`);
    // The call would be refused as unknown, and the approval that it waited for would be lost.
    if (session !== app.guest && !(await app.runtime()).harness.tools.get(tool)) {
      const wayOut = "Give the same --tools as before.";
      throw new Error(`The tool ${tool} is not loaded, so the call still waits. ${wayOut}`);
    }
    return session.approve(callId, { by: userName(), signal });
  });

export const reject: Action = (app, { text, signal }) =>
  decide(app, text, (session, { callId }, reason) =>
    session.reject(callId, { by: userName(), reason: reason || undefined, signal }),
  );

export const resume: Action = async (app, { signal }) => {
  const session = await latest(app);
  if (!session.unfinished) return app.finish("No run is unfinished.", {}, false);
  if (!(await app.runtime()).harness.model) throw new Error(NO_MODEL);
  return exitCodeOf((await session.resume({ signal })).reason);
};

export const undo: Action = async (app, { text, signal }) => {
  if (text !== "" && text !== "skip") throw new Error("Usage: undo [skip]");
  const session = await latest(app);
  const result = await session.undo({ signal, skip: text === "skip" });
  if (result.callId !== "") return exitCodeOfCall(result);
  return app.finish(result.output, {}, text === "skip");
};

export const compact: Action = async (app, { signal }) => {
  const changed = await (await latest(app)).compact({ signal });
  return changed ? EXIT.done : app.finish("There is nothing to compact.");
};

export const usage: Action = async (app) => {
  // In a shell, only read the journal. Opening the session would also run crash recovery.
  const { usage: spent } = app.inRepl ? await app.sessions.begin() : stateAfter(storedEvents(app));
  const { tokenBudget } = app.config().values;
  const budget = tokenBudget ? `, of a budget of ${tokenBudget}` : "";
  const caveat = spent.estimated ? " (estimated)" : "";
  const tokens = `${spent.input} tokens in and ${spent.output} out${caveat}`;
  return app.finish(`${spent.turns} turns, ${tokens}${budget}.`, { usage: spent });
};

export const clear: Action = async (app) => {
  if (!app.inRepl) throw new Error('"clear" works only in the REPL. Each start is a new session.');
  const old = app.sessions.current();
  await app.sessions.renew();
  const wayBack = app.sessions.isStored(old) ? ` --session ${old} reopens the last one.` : "";
  return app.finish(`This is a new session.${wayBack}`);
};

export const output: Action = async (app, { text }) => {
  const isEmpty = app.inRepl && !app.sessions.isStored(app.sessions.current());
  const call = (isEmpty ? [] : storedEvents(app))
    .filter((event) => event.type === "call_finished")
    .findLast(({ callId }) => ["", callId, String(callNumber(callId))].includes(text));
  if (call) return app.finish(call.output.trimEnd());
  return app.finish(`No call${text && ` ${text}`} has a result in this session.`, {}, false);
};

/** Which session this is, and where its conversation stopped. */
export async function describeResumed(app: App): Promise<string> {
  const events = storedEvents(app).filter(({ agent }) => !agent);
  const asked = events.findLast((event) => event.type === "run_started");
  const turn = events.findLast((event) => event.type === "turn_finished");
  const lines = [
    `Continuing the session ${app.sessions.current()}${turn ? `, last with ${turn.model}` : ""}.`,
  ];
  if (asked) lines.push(`  You: ${oneLine(asked.prompt, 300)}`);
  if (asked && turn && events.indexOf(turn) > events.indexOf(asked)) {
    lines.push(`  Model: ${oneLine(textOf(turn.blocks), 300) || "(calls, and no answer)"}`);
  }
  const advice = !(await app.runtime()).harness.model && howToGoOn(await app.sessions.begin());
  if (advice) lines.push(advice);
  return lines.join("\n");
}

/** For a session that has had a model, and has none now. */
export function howToGoOn(session: Session): string | undefined {
  const last = internalsOf(session).record.messages.findLast((each) => each.role === "assistant");
  if (!last) return undefined;
  const wayOut = last.model?.includes("/")
    ? `Type /model ${last.model}, or start again with --model ${last.model}.`
    : "Type /model PROVIDER/ID, or start again with the same --script.";
  return `No model is set now. ${wayOut}`;
}

export function describeWaiting(session: Session): string {
  const shown = (text: string): string => revealed(internalsOf(session).record.shown(text));
  function line({ callId, tool, input, preview }: Question): string {
    const call = shown(`${tool} ${JSON.stringify(input)}`);
    const fits = oneLine(call) === call;
    const what = fits ? call : `${tool}\n${indent(shown(preview))}`;
    return `Call ${callNumber(callId)} waits: ${what}`;
  }
  return session.pending().map(line).join("\n");
}

const NO_MODEL =
  'The run needs its model to go on. Run "resume" with the same --model or --script.';

async function decide(
  app: App,
  text: string,
  act: (session: Session, call: Question, rest: string) => Promise<Decided>,
): Promise<number> {
  const [id = ""] = text.split(/\s/);
  const session = app.guest?.pending().length
    ? app.guest
    : await latest(app, waitingSession(app, id));
  const waiting = session.pending();
  const named = waiting.find(({ callId }) => [callId, String(callNumber(callId))].includes(id));
  const call = named ?? waiting[0];
  if (!call) return app.finish("No call is waiting.", {}, false);
  // A decision cannot be undone, so never guess which call is meant.
  if (!named && (waiting.length > 1 || /^([a-z\d]{8,}-)?\d+$/.test(id))) {
    return app.finish(`Say which call, by its number.\n${describeWaiting(session)}`, {}, false);
  }

  const decided = await act(session, call, named ? text.slice(id.length).trim() : text);
  if (decided.reason) return exitCodeOf(decided.reason);
  if (session.unfinished && session.pending().length === 0) app.notify(NO_MODEL);
  return decided.code === "rejected" ? EXIT.done : exitCodeOfCall(decided);
}

/** In a shell with no session named: the one that holds the call `id`, or the only one that waits. */
function waitingSession(app: App, id: string): string | undefined {
  if (app.inRepl || app.flags.session || app.flags.continue) return undefined;
  const waiting = summariesIn(app.sessions.folder()).filter(
    ({ workspace, hasQuestion }) => hasQuestion && workspace === app.config().workspace,
  );
  const holder = waiting.find(({ open }) => open.includes(id));
  if (holder || waiting.length <= 1) return (holder ?? waiting[0])?.name;
  const names = waiting.map(({ name }) => name).join(", ");
  throw new Error(`Calls wait in several sessions. Say which, with --session: ${names}`);
}

/** The session in use. In a shell: the one named, or else `name`, or the workspace's latest. */
function latest(app: App, name?: string): Promise<Session> {
  if (!app.inRepl) {
    // This throws for a name that is no session, which `begin` would create.
    storedEvents(app, name);
    app.renderer.answerOnly = !app.screen.live;
  }
  return app.sessions.begin();
}

function storedEvents(app: App, name?: string): readonly Event[] {
  const chosen = app.sessions.choose(name);
  if (chosen) return readSession(app.sessions.folder(), chosen).records;
  throw new Error("This workspace has no session yet. Name one with --session.");
}

function exitCodeOfCall({ status }: CallResult): number {
  if (status === "waiting") return EXIT.waiting;
  return status === "ok" ? EXIT.done : EXIT.failed;
}
