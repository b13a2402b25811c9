/**
 * Assembly. Every other part stands alone and is given what it needs. This is the one place that
 * knows them all, and the one place that says in which order a call meets them.
 */

import type { Extension, Harness, HarnessOptions } from "./session/api.ts";
import { framing } from "./governance/context/prompt.ts";
import { ContextWindow } from "./governance/context/window.ts";
import { type Call, givenInput } from "./kernel/call/call.ts";
import { checkedAnswer } from "./governance/answers/schema.ts";
import { compileTool } from "./governance/gate/compile.ts";
import { checkDeclaration, checkFallbacks } from "./kernel/declarations.ts";
import { Gate } from "./kernel/call/gate.ts";
import { argumentsIfReadable } from "./governance/repair/repair.ts";
import { explain } from "./session/explain.ts";
import { isUntrusted, untrustedSource } from "./governance/flow/link.ts";
import { modeOf } from "./governance/modes/index.ts";
import { Policy, settingsOf } from "./governance/permissions/policy.ts";
import { reachOf } from "./governance/paths/reach.ts";
import { idleToolRules } from "./governance/tool-lists/index.ts";
import { createMask } from "./governance/secrets/mask.ts";
import { checkSettings, DEFAULT_MAX_TURNS } from "./governance/settings.ts";
import { added } from "./governance/extensions/added.ts";
import { approval } from "./kernel/call/approval.ts";
import { breakers } from "./kernel/call/breakers.ts";
import { checkResult } from "./governance/results/index.ts";
import { concurrencyLimit } from "./governance/limits/concurrency.ts";
import { fallback } from "./governance/fallback/index.ts";
import { maskAndCut } from "./governance/steps/mask-and-cut.ts";
import { noteFlow } from "./governance/flow/note.ts";
import { parseInput, wellFormed } from "./governance/standard-schema/parse-input.ts";
import { permissions } from "./kernel/call/judge.ts";
import { rateLimit } from "./governance/limits/rate-limit.ts";
import { repetition } from "./governance/repetition/index.ts";
import { report } from "./governance/steps/report.ts";
import { retry } from "./governance/retry/retry.ts";
import { run, type Standing } from "./kernel/call/run.ts";
import { timeout } from "./kernel/call/timeout.ts";
import { writeAhead } from "./kernel/call/write-ahead.ts";
import { systemClock, within } from "./kernel/clock.ts";
import { Emitter } from "./kernel/emitter.ts";
import { compose, type Handler } from "./kernel/call/step.ts";
import { Registry } from "./kernel/registry.ts";
import type { Tool } from "./kernel/tool.ts";
import type { Engine } from "./session/session.ts";
import { Sessions } from "./session/sessions.ts";
import { noLeakedCall, ofFinalAnswer, turnCap, wholeTurn } from "./kernel/loop/stops.ts";
import type { Event } from "./kernel/record/events.ts";
import type { Proposal } from "./kernel/call/report.ts";
import type { SessionRecord } from "./kernel/record/record.ts";

/** How long `close` waits for the extensions. It is more than a hook gets by default. */
const CLOSE_MS = 90_000;

/** Throws for a programmer's mistake: a duplicate name, a broken schema, a misspelt setting. */
export function createHarness(options: HarnessOptions = {}): Harness {
  const { settings = {}, journal, clock, places, ask } = options;
  checkSettings(settings);
  const extensions: Extension[] = [options, ...(options.extensions ?? [])];
  const addedSteps = extensions.flatMap(({ steps }) => steps ?? []);
  const answer =
    options.outputSchema === undefined ? undefined : checkedAnswer(options.outputSchema);

  const registry = new Registry(
    extensions.flatMap(({ tools }) => tools ?? []),
    (tool) => {
      checkDeclaration(tool);
      return compileTool(tool, options.bounded);
    },
  );
  const gate = new Gate(registry);
  const toolNamed = (name: string): Tool | undefined => registry.get(name);
  const policy = new Policy(settings, places, toolNamed);
  const offered = (roles: SessionRecord["roles"]): readonly Tool[] =>
    policy.offered(registry.list(), roles);
  const instructs = (call: { name: string; arguments: string }): boolean =>
    toolNamed(call.name)?.instructs?.(argumentsIfReadable(call.arguments) ?? {}) === true;
  const window = new ContextWindow({
    frame: framing(extensions, offered, (role) => policy.role(role).prompt, answer?.prompt),
    model: () => harness.model,
    instructs,
    contextWindow: settings.contextWindow,
  });
  const standingOf = (session: SessionRecord): Standing => ({
    maxOutput: window.maxOutput,
    mask: session.mask,
    untrustedSource: untrustedSource(session, policy.rulesOf(session), toolNamed),
    ...reachOf(settingsOf(session, settings), places, session.roles),
  });

  const circles = repetition();
  const permission = permissions((call) => policy.judge(call));
  const breaker = breakers(settings.breaker);
  const rate = rateLimit();

  // The pipeline. A call goes down this list, and its outcome comes back up.
  const govern: Handler<Proposal> = compose<Proposal, Call>(
    [
      report,
      circles.step,
      maskAndCut((call) => Math.max(window.maxOutput, instructs(call) ? window.tokens : 0)),

      // Is it well formed, and may it run?
      gate.step,
      ...addedSteps.map((step) => added(step, gate)),
      parseInput,
      approval(ask),
      gate.recheck,
      permission.check,

      // A retry and a queue both make the call wait, so it is judged again after them.
      fallback((call) => govern(call)),
      retry,
      concurrencyLimit(),
      permission.recheck,
      gate.recheck,

      // May it start now? Storing the start takes time too, so the limits are asked again.
      breaker.check,
      rate.check,
      writeAhead,
      breaker.recheck,
      rate.recheck,

      noteFlow(({ tool, session }) => isUntrusted(tool, policy.rulesOf(session))),
      checkResult,
      timeout,
    ],
    (call) => run(call, standingOf(call.session)),
  );

  const engine: Engine = {
    govern,
    async check(proposal) {
      const call = await wellFormed(proposal, gate);
      return "status" in call ? call : { input: givenInput(call) };
    },
    model: () => harness.model && window.metered(harness.model),
    mayOverlap: (name) => registry.get(name)?.risk === "L1",
    prepare: (session, signal, overflow) => window.prepare(session, signal, overflow),
    stops: [
      ...extensions.flatMap(({ stop }) => stop ?? []),
      circles.stop,
      turnCap(settings.maxTurns ?? DEFAULT_MAX_TURNS),
      ...(settings.tokenBudget ? [window.budget(settings.tokenBudget)] : []),
    ],
    reviews: [
      wholeTurn,
      noLeakedCall(() => registry.names(), answer?.fits),
      ...[...extensions, answer].flatMap((each) =>
        each?.review ? ofFinalAnswer(each.review) : [],
      ),
    ],
    async brief(session, prompt) {
      const allowance = standingOf(session);
      const briefs = await Promise.all(extensions.map((each) => each.brief?.(prompt, allowance)));
      return briefs.flatMap((text) => (text ? [session.mask(text)] : []));
    },
    modeOf: (session) => modeOf(session, settings.mode),
    async explain(call) {
      return { ...(await explain(call, gate, policy)), skippedHooks: addedSteps.length > 0 };
    },
    compact: (session, signal) => window.compact(session, signal),
    asksAtOnce: ask !== undefined,
    deadlineMs: settings.deadlineMs,
  };

  const listeners = new Emitter<Event>();
  const sessions = new Sessions(engine, {
    listeners,
    journal,
    clock,
    mask: createMask(options.secrets),
    role: settings.role,
    checkRole: (role) => policy.role(role),
    firstNotices: () => (options.allowIdleRules ? [] : idleToolRules(settings, registry.list())),
  });

  const harness: Harness = {
    model: options.model,
    tools: registry,
    on: (type, listener) => listeners.on(type, listener),
    session: (name = "default", given = {}) => sessions.open(name, given),
    call: (...args) => harness.session().call(...args),
    run: (...args) => harness.session().run(...args),
    pending: () => sessions.pending(),
    unfinished: () => sessions.unfinished(),
    offered: (role = settings.role) => offered([role]),
    async close() {
      try {
        await sessions.closeAll();
      } finally {
        const closing = Promise.all(extensions.map((extension) => extension.close?.()));
        await within(clock ?? systemClock, CLOSE_MS, undefined, closing);
      }
    },
  };
  for (const extension of extensions) extension.start?.(harness);
  checkFallbacks(registry.list());
  return harness;
}
