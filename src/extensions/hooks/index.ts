/** Hooks: a team's own programs, asked at fixed moments, in the shape that other agents use too. */

import { messageOf } from "../../kernel/outcome.ts";
import type { SessionView } from "../../kernel/record/record.ts";
import { text } from "../../schema/loose.ts";
import { type JsonObject, quote } from "../../schema/values.ts";
import type { Given, Loaded, Module } from "../host.ts";
import { type Reply, runHook, type Surroundings } from "./handlers.ts";
import { type Entry, entriesOf, isAboutTools } from "./matchers.ts";
import { noticesAboutHook, noticesAboutSettings, obstacleTo } from "./notices.ts";
import { HOOKS, type Hook, type HookEvent, type Hooks } from "./schema.ts";
import { hookStep } from "./step.ts";

/** Throws if a matcher is no regular expression. */
export function hooks(settings: readonly Given<Hooks>[], host: Surroundings): Loaded {
  const written = settings.flatMap(entriesOf);
  const entries = written.filter(({ hook }) => !obstacleTo(hook));
  const { mask = (said: string) => said } = host;
  let context = "";
  let begun: string | undefined;

  function fire(
    event: HookEvent,
    subject: string,
    session: string,
    details: JsonObject,
    signal?: AbortSignal,
  ): Promise<Reply[]> {
    const input = {
      session_id: session,
      transcript_path: host.journalOf?.(session),
      cwd: host.places.workspace,
      hook_event_name: event,
      permission_mode: host.mode,
      ...details,
    };
    async function replyOf({ hook }: Entry): Promise<Reply> {
      const running = runHook(hook, input, host, signal);
      const reply = await running.catch((error) => failed(event, hook, error));
      if (text(reply.systemMessage)) host.notify(text(reply.systemMessage));
      return hook.async ? {} : reply;
    }
    const matching = entries.filter((each) => each.event === event && each.pattern.test(subject));
    return Promise.all(matching.map(replyOf));
  }

  /** For each run, why a hook has said that it must end. */
  const halts = new WeakMap<object, string>();
  const haltOf = ({ root }: SessionView): string | undefined => root.run && halts.get(root.run);

  const step = hookStep(async (event, { id, tool, input, session, signal, by }, output) => {
    const halt = by === "model" && event === "PreToolUse" && haltOf(session);
    if (halt) return [{ decision: "block", reason: halt }];

    const name = tool.undoFor ?? tool.name;
    const response = output && mask(output);
    const call = { tool_name: name, tool_input: input, tool_use_id: id, tool_response: response };
    const replies = await fire(event, name, session.root.name, call, signal);
    const halting = replies.find((reply) => reply.continue === false);
    if (halting && by === "model" && session.root.run) {
      const reason = text(halting.stopReason) || "it gave no reason";
      halts.set(session.root.run, `A hook ended the run: ${reason}`);
    }
    return replies;
  });

  return {
    steps: entries.some(isAboutTools) ? [step] : [],
    stop(session) {
      const detail = haltOf(session);
      return detail ? { reason: "aborted", detail } : undefined;
    },
    get prompt() {
      return context;
    },
    start(harness) {
      const names = harness.tools.list().map(({ name }) => name);
      const notices = new Set([
        ...settings.flatMap(noticesAboutSettings),
        ...written.flatMap((entry) => noticesAboutHook(entry, names)),
      ]);
      for (const notice of notices) host.notify(notice);
    },
    async begin(session, isResumed) {
      begun = session;
      const source = isResumed ? "resume" : "startup";
      const replies = await fire("SessionStart", source, session, { source });
      for (const { decision, reason } of replies) {
        if (decision === "block") host.notify(text(reason));
      }
      const said = replies.map((reply) => text(reply.text ?? reply.additionalContext));
      context = mask(said.join("\n").trim());
    },
    async close() {
      if (begun) await fire("SessionEnd", "other", begun, { reason: "other" });
    },
    describe: () => mask(entries.map(lineFor).join("\n")),
  };
}

/** The convention lets a call through when its guard breaks. We do not, unless the hook says to. */
function failed(event: HookEvent, hook: Hook, error: unknown): Reply {
  const reason = `the ${event} hook ${nameOf(hook)} failed: ${messageOf(error)}`;
  const { onFailure = event === "PreToolUse" ? "block" : "allow" } = hook;
  if (onFailure !== "block" || hook.async) return { systemMessage: `Going on, though ${reason}` };
  return {
    decision: "block",
    reason,
    updatedToolOutput: "The tool ran, but its output is withheld.",
  };
}

function nameOf({ command, url, prompt }: Hook): string {
  return quote(command ?? url?.split("?")[0] ?? prompt ?? "");
}

function lineFor({ event, matcher, hook, source }: Entry): string {
  return `${event} ${matcher || "*"}: ${hook.type} ${nameOf(hook)} (${source})`;
}

export const { schema, verify, load }: Module<Hooks> = {
  schema: () => HOOKS,
  verify: entriesOf,
  load: async (settings, host) => hooks(settings, host),
};
