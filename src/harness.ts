/**
 * Assembly. Every part so far stands alone and is given what it needs; this is the one place that
 * knows them all, and the one place that says in which order a call meets them.
 */

import { framing } from "./context/prompt.ts";
import { ContextWindow } from "./context/window.ts";
import { checkedAnswer } from "./governance/gate/answers.ts";
import { checkDeclaration, checkFallbacks } from "./governance/gate/declaration.ts";
import { type Bounded, Gate } from "./governance/gate/gate.ts";
import { explain } from "./governance/permissions/explain.ts";
import { Policy } from "./governance/permissions/policy.ts";
import type { Places } from "./governance/permissions/scope/places.ts";
import { createMask } from "./governance/secrets.ts";
import { type SessionOptions, Sessions } from "./governance/sessions.ts";
import { checkSettings, DEFAULT_MAX_TURNS, type Settings } from "./governance/settings.ts";
import { type Ask, approval } from "./governance/steps/approval.ts";
import { concurrencyLimit, rateLimit } from "./governance/steps/limits.ts";
import { permissions } from "./governance/steps/permissions.ts";
import { repetition } from "./governance/steps/repetition.ts";
import { breakers, fallback } from "./governance/steps/resilience.ts";
import { checkResult, maskAndCut, outputValidator } from "./governance/steps/results.ts";
import { retry } from "./governance/steps/retry.ts";
import { timeout } from "./governance/steps/timeout.ts";
import { writeAhead } from "./governance/steps/write-ahead.ts";
import type { Clock } from "./kernel/clock.ts";
import { Emitter } from "./kernel/emitter.ts";
import { compose, type Handler, type Proposal } from "./kernel/pipeline.ts";
import { Registry } from "./kernel/registry.ts";
import { runTool } from "./kernel/run-tool.ts";
import { suggest } from "./kernel/suggest.ts";
import type { Allowance, Tool } from "./kernel/tool.ts";
import type { Extension } from "./loop/extension.ts";
import type { Loop, Review } from "./loop/loop.ts";
import type { Model } from "./loop/model.ts";
import type { Session } from "./loop/session.ts";
import { noLeakedCall, turnCap, wholeTurn } from "./loop/stops.ts";
import type { Schema } from "./schema/check.ts";
import type { Event } from "./session/events.ts";
import type { Journal } from "./session/journal.ts";
import type { SessionRecord } from "./session/record.ts";
import { report } from "./session/report.ts";

export interface HarnessOptions extends Pick<Extension, "tools" | "steps" | "prompt"> {
  readonly model?: Model;
  readonly settings?: Settings;
  readonly extensions?: readonly Extension[];
  readonly journal?: Journal;
  /** Asks a person at once. Without it, a call that needs approval waits. */
  readonly ask?: Ask;
  /** What a final answer must fit. */
  readonly outputSchema?: Schema;
  /** Values to mask in results and events. */
  readonly secrets?: readonly string[];
  readonly places?: Places;
  readonly bounded?: Bounded;
  readonly clock?: Clock;
}

export interface Harness extends Pick<Session, "call" | "run">, Pick<Emitter<Event>, "on"> {
  readonly tools: Pick<Registry, "register" | "remove" | "get" | "list" | "enable" | "disable">;
  /** Setting it takes effect at the next run. */
  model: Model | undefined;
  /** Opens a session, or gives the one of that name that is open. */
  session(name?: string, options?: SessionOptions): Session;
  /** The tools that a role may call. The default is the role in the settings. */
  offered(role?: string): readonly Tool[];
  close(): Promise<void>;
}

/** Throws for a programmer's mistake: a duplicate name, a broken schema, a misspelt setting. */
export function createHarness(options: HarnessOptions = {}): Harness {
  const { settings = {}, journal, clock } = options;
  checkSettings(settings);
  const extensions: Extension[] = [options, ...(options.extensions ?? [])];
  const addedSteps = extensions.flatMap((extension) => extension.steps ?? []);
  const answer =
    options.outputSchema === undefined ? undefined : checkedAnswer(options.outputSchema);

  const events = new Emitter<Event>();
  const mask = createMask(options.secrets);
  const registry = new Registry([], (tool) => {
    checkDeclaration(tool);
    gate.compile(tool);
    outputValidator(tool);
  });
  const gate = new Gate(registry, options.bounded);
  for (const tool of extensions.flatMap(({ tools }) => tools ?? [])) registry.register(tool);
  const policy = new Policy(settings, options.places);
  const circles = repetition();
  const offered = (roles: SessionRecord["roles"]): readonly Tool[] =>
    policy.offered(registry.list(), roles);
  const allowanceOf = ({ roles }: SessionRecord): Allowance => ({
    mayRead: policy.reader(roles),
    maxOutput: window.maxOutput,
  });
  const window = new ContextWindow({
    frame: framing(extensions, offered, (role) => policy.role(role).prompt, answer?.prompt),
    model: () => harness.model,
    contextWindow: settings.contextWindow,
  });

  const afterGate = compose(
    [
      ...addedSteps.map((step) => gate.recheckAfter(step)),
      permissions((call) => policy.judge(call)),
      approval(options.ask),
      fallback((call) => govern(call)),
      breakers(settings.breaker),
      retry,
      rateLimit(),
      concurrencyLimit(),
      writeAhead,
      checkResult,
      timeout,
    ],
    (call) => runTool(call, allowanceOf(call.session)),
  );
  const govern: Handler<Proposal> = compose(
    [report, circles.step, maskAndCut(mask, () => window.maxOutput)],
    (proposal) => gate.step(proposal, afterGate),
  );

  const stops = [
    ...extensions.flatMap(({ stop }) => stop ?? []),
    circles.stop,
    turnCap(settings.maxTurns ?? DEFAULT_MAX_TURNS),
  ];
  if (settings.tokenBudget) stops.push(window.budget(settings.tokenBudget));
  const isTool = (name: string): boolean => suggest(name, registry.names()).length > 0;
  const reviews = [wholeTurn, noLeakedCall(isTool)];
  // These are about the answer that the user gets, which a sub-agent's is not.
  const finalReviews = [...extensions, answer].flatMap((each): Review[] =>
    each?.review ? [each.review] : [],
  );

  const sessions = new Sessions(
    { events, mask, journal, clock, policy, role: settings.role },
    (record) => ({
      govern,
      loop: (): Loop | undefined =>
        harness.model && {
          model: window.metered(harness.model),
          govern,
          mayOverlap: (name) => registry.get(name)?.risk === "L1",
          prepare: (session, signal, overflow) => window.prepare(session, signal, overflow),
          stops,
          reviews: record.root === record ? [...reviews, ...finalReviews] : reviews,
          deadlineMs: settings.deadlineMs,
        },
      explain: async (call) => ({
        ...(await explain(call, gate, policy)),
        skippedHooks: addedSteps.length > 0,
      }),
      async brief(prompt) {
        const allowance = allowanceOf(record);
        const briefs = await Promise.all(extensions.map((each) => each.brief?.(prompt, allowance)));
        return briefs.flatMap((text) => (text ? [mask(text)] : []));
      },
      compact: (signal) => window.compact(record, signal),
    }),
  );

  const harness: Harness = {
    model: options.model,
    tools: registry,
    on: (type, listener) => events.on(type, listener),
    session: (name = "default", given = {}) => sessions.open(name, given),
    call: (...args) => harness.session().call(...args),
    run: (...args) => harness.session().run(...args),
    offered: (role = settings.role) => offered([role]),
    async close() {
      try {
        await sessions.closeAll();
      } finally {
        await Promise.all(extensions.map((extension) => extension.close?.()));
      }
    },
  };
  for (const extension of extensions) extension.start?.(harness);
  checkFallbacks(registry.list());
  return harness;
}
