/** Hooks: a team's own programs, asked at fixed moments, in the shape that other agents use too. */

import { messageOf } from "../../kernel/outcome.ts";
import type { SessionRecord } from "../../kernel/record.ts";
import type { Run } from "../../kernel/state.ts";
import { text } from "../../models/wire.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Given, Loaded, Module } from "../host.ts";
import { type Hook, type Reply, runHook, type Surroundings } from "./handlers.ts";
import { EVENTS, HOOKS, type HookEvent, type Hooks } from "./schema.ts";
import { hookStep } from "./step.ts";

/** Throws if a matcher is no regular expression. */
export function hooks(settings: readonly Given<Hooks>[], host: Surroundings): Loaded {
  const entries = settings.flatMap(({ value, source }) =>
    EVENTS.flatMap((event) =>
      (value[event] ?? []).flatMap(({ matcher = "", hooks }) =>
        hooks.map((hook) => ({
          event,
          matcher,
          pattern: patternOf(matcher, source),
          hook,
          source,
        })),
      ),
    ),
  );
  let context = "";
  let begun: string | undefined;

  function fire(
    event: HookEvent,
    subject: string,
    session: string,
    more: JsonObject,
    signal?: AbortSignal,
  ): Promise<Reply[]> {
    const where = {
      session_id: session,
      transcript_path: host.journalOf?.(session),
      cwd: host.places.workspace,
    };
    const input = { ...where, hook_event_name: event, permission_mode: host.mode, ...more };
    const matching = entries.filter(
      (entry) => entry.event === event && entry.pattern.test(subject),
    );
    return Promise.all(
      matching.map(async ({ hook }) => {
        const reply = await runHook(hook, input, host, signal).catch((error) =>
          failed(event, hook, error),
        );
        if (text(reply.systemMessage)) host.notify(text(reply.systemMessage));
        return reply;
      }),
    );
  }

  /** Why a hook has said that a run must end. */
  const halts = new WeakMap<Run, string>();
  const haltOf = ({ root }: SessionRecord): string | undefined =>
    root.state.run && halts.get(root.state.run);

  const step = hookStep(async (event, { id, tool, input, session, signal, by }, more) => {
    const halt = by === "model" && event === "PreToolUse" && haltOf(session);
    if (halt) return [{ decision: "block", reason: halt }];
    const name = tool.undoFor ?? tool.name;
    const response = more && {
      tool_response: host.mask?.(text(more.tool_response)) ?? more.tool_response,
    };
    const about = { tool_name: name, tool_input: input, tool_use_id: id, ...response };
    const replies = await fire(event, name, session.root.name, about, signal);
    const [halting, { run }] = [
      replies.find((reply) => reply.continue === false),
      session.root.state,
    ];
    if (halting && run && by === "model")
      halts.set(run, `A hook ended the run: ${text(halting.stopReason) || "it gave no reason"}`);
    return replies;
  });

  return {
    steps: entries.some(({ event }) => event.endsWith("ToolUse")) ? [step] : [],
    stop(_, session) {
      const detail = haltOf(session);
      return detail ? { reason: "aborted", detail } : undefined;
    },
    get prompt() {
      return context;
    },
    start(harness) {
      const names = harness.tools.list().map(({ name }) => name);
      for (const { event, matcher, source } of entries) {
        const parts = PLAIN.test(matcher) ? matcher.split("|") : [matcher];
        const idle = parts.find(
          (part) =>
            !part.startsWith("mcp__") && !names.some((name) => patternOf(part, source).test(name)),
        );
        if (idle && event.endsWith("ToolUse"))
          host.notify(
            `The hook for "${idle}" in ${source} matches no tool. "tools" lists Bridle's names.`,
          );
      }
    },
    async begin(session, isResumed) {
      begun = session;
      const source = isResumed ? "resume" : "startup";
      const replies = await fire("SessionStart", source, session, { source });
      for (const { decision, reason } of replies)
        if (decision === "block") host.notify(text(reason));
      const said = replies
        .map((reply) => text(reply.text ?? reply.additionalContext))
        .join("\n")
        .trim();
      context = host.mask?.(said) ?? said;
    },
    async close() {
      if (begun) await fire("SessionEnd", "other", begun, { reason: "other" });
    },
    describe: () =>
      entries
        .map(
          ({ event, matcher, hook, source }) =>
            `${event} ${matcher || "*"}: ${hook.type} ${nameOf(hook)} (${source})`,
        )
        .join("\n"),
  };
}

/** The convention lets a call through when its guard breaks. We do not, unless the hook says to. */
function failed(event: HookEvent, hook: Hook, error: unknown): Reply {
  const reason = `the ${event} hook ${nameOf(hook)} failed: ${messageOf(error)}`;
  const { onFailure = event === "PreToolUse" ? "block" : "allow" } = hook;
  if (onFailure === "allow") return { systemMessage: `Going on, though ${reason}` };
  return {
    decision: "block",
    reason,
    updatedToolOutput: "The tool ran, but its output is withheld.",
  };
}

function nameOf({ command, url, prompt }: Hook): string {
  return JSON.stringify((command ?? url?.split("?")[0] ?? prompt ?? "").slice(0, 80));
}

/** Names, alone or joined by `|`, match exactly. Anything else is a regular expression. */
const PLAIN = /^[\w|-]+$/;

function patternOf(matcher: string, source: string): RegExp {
  try {
    if (matcher === "*") return /^/;
    return new RegExp(PLAIN.test(matcher) ? `^(${matcher})$` : matcher);
  } catch (error) {
    throw new Error(`${source}: the hook's matcher "${matcher}" is wrong. ${messageOf(error)}`);
  }
}

export const { schema, verify, load }: Module<Hooks> = {
  schema: () => HOOKS,
  verify({ value, source }) {
    for (const { matcher = "" } of Object.values(value).flat()) patternOf(matcher, source);
  },
  load: async (settings, host) => hooks(settings, host),
};
