/**
 * Faults that a model chose from the source alone, without a look at the simulation. They measure its
 * power: `npm run check -- power`. For an honest figure after a change to it, plant new ones.
 */
export const PLANTED = [
  {
    name: "a policy, preview or earlier attempt gets the judged input itself, and can change what runs",
    file: "kernel/call/call.ts",
    text: "return copyOf(call.parsed ? call.parsed.value : call.input) as JsonObject;",
    replacement: "return (call.parsed ? copyOf(call.parsed.value) : call.input) as JsonObject;",
  },
  {
    name: "an abort does not end the wait for a tool that ignores its signal",
    file: "kernel/call/timeout.ts",
    text: "within(this.#clock, this.ms, this.#outer, start())",
    replacement: "within(this.#clock, this.ms, undefined, start())",
  },
  {
    name: "a policy that throws or hangs asks instead of refusing, so an approval runs the call",
    file: "kernel/call/links.ts",
    text: 'return { verdict: "deny", reason: `the check broke',
    replacement: 'return { verdict: "ask", reason: `the check broke',
  },
  {
    name: "a sub-agent's call is not heard under its parents, so it can do more than they can",
    file: "kernel/call/judge.ts",
    text: "for (const under of call.session.lineage) {",
    replacement: "for (const under of call.session.lineage.slice(-1)) {",
  },
  {
    name: "an always for one link's question answers those of other links too",
    file: "kernel/call/approval.ts",
    text: "JSON.stringify([step, call.name, subjectOf",
    replacement: "JSON.stringify([call.name, subjectOf",
  },
  {
    name: "an input that a person wrote stays approved after a step has replaced it",
    file: "kernel/call/approval.ts",
    text: "if (approval.isChanged && !call.repairs.includes(REWRITTEN)) return true;",
    replacement: "if (approval.isChanged) return true;",
  },
  {
    name: "a read that is not idempotent runs before its start is stored, so a crash can run it twice",
    file: "kernel/call/write-ahead.ts",
    text: 'if (risk === "L1" && (idempotent || !mayComeBack)) return next(call);',
    replacement: 'if (risk === "L1") return next(call);',
  },
  {
    name: "a call waits although its question cannot be stored",
    file: "kernel/call/waiting.ts",
    text: "await session.flush(signal);",
    replacement: "await session.flush(signal)?.catch(() => {});",
  },
  {
    name: "a half-open breaker lets several probes through at once",
    file: "kernel/breaker.ts",
    text: "state.probing = true;",
    replacement: "state.probing = false;",
  },
  {
    name: "an earlier allow cancels the question of any link, and not only of a waivable one",
    file: "kernel/chain.ts",
    text: "const isWaived = link.waivable && verdicts.some(",
    replacement: "const isWaived = verdicts.some(",
  },
  {
    name: "a turn's write starts while the reads before it are still running",
    file: "kernel/loop/dispatch.ts",
    text: "if (!overlaps && running.length > 0) await",
    replacement: "if (!overlaps && running.length > 1) await",
  },
  {
    name: "a note comes between a turn's calls and their results in the history",
    file: "kernel/record/history.ts",
    text: "this.awaited.size > 0 ? this.#late : this.messages",
    replacement: "this.awaited.size > 1 ? this.#late : this.messages",
  },
  {
    name: "a no that is given for the session becomes a standing yes",
    file: "kernel/record/state.ts",
    text: "if (event.approved && event.grant) this.grants.add",
    replacement: "if (event.grant) this.grants.add",
  },
  {
    name: "after a queued action is aborted, the next one overlaps the action that is still under way",
    file: "session/activity.ts",
    text: "Promise.allSettled([earlier, work])",
    replacement: "Promise.allSettled([work])",
  },
  {
    name: "a flush succeeds although an append failed and events are left unstored",
    file: "session/journal.ts",
    text: "if (this.#backlog.length > 0) throw this.#failure;",
    replacement: "if (this.#backlog.length > 1) throw this.#failure;",
  },
  {
    name: "a caller's id that is repeated after its call has ended runs the call again",
    file: "session/own-ids.ts",
    text: "return this.named.has(id) || this.#prefixes.has(prefixOf(String(id)));",
    replacement: "return this.#prefixes.has(prefixOf(String(id)));",
  },
  {
    name: "a call that timed out frees its maxConcurrent slot while its tool still runs",
    file: "governance/limits/concurrency.ts",
    text: "if (lingering) void releaseAfter(slots, lingering);",
    replacement:
      'if (lingering && outcome?.code === "aborted") void releaseAfter(slots, lingering);',
  },
  {
    name: "a call that reached the tool and failed is not counted by the rate limit",
    file: "governance/limits/rate-limit.ts",
    text: 'if (place.isReserved || outcome.status === "refused") starts.delete(place);',
    replacement: 'if (place.isReserved || outcome.status !== "ok") starts.delete(place);',
  },
  {
    name: "a sub-agent's prompt, which a model wrote, vouches for the destinations in it",
    file: "governance/flow/state.ts",
    text: "if (event.agent === undefined) this.#vouch(valuesIn(event.prompt));",
    replacement: "this.#vouch(valuesIn(event.prompt));",
  },
  {
    name: "a model's call escapes the flow check when it is made by a fallback that is no sender",
    file: "governance/flow/link.ts",
    text: "const { by } = call.outer ?? call;",
    replacement: "const { by } = call;",
  },
  {
    name: "a reopened session keeps its stored mode although the settings' mode is stricter",
    file: "governance/modes/index.ts",
    text: "MODE_NAMES.find((mode) => mode === stored || mode === configured) ?? configured",
    replacement: "stored ?? configured",
  },
  {
    name: "a session that is reopened without naming its role loses that role",
    file: "governance/roles/index.ts",
    text: "return session.opener.role ?? settings.role ?? session.state.started?.role;",
    replacement: "return session.opener.role ?? settings.role;",
  },
  {
    name: "an abort does not end the wait before a retry",
    file: "governance/retry/index.ts",
    text: "await sleep(session.clock, waitMs, signal);",
    replacement: "await sleep(session.clock, waitMs);",
  },
  {
    name: "a fallback repeats the effect of a tool that broke and is not idempotent",
    file: "governance/fallback/index.ts",
    text: "return isBreakdown(outcome) && tool.idempotent === true;",
    replacement: "return isBreakdown(outcome);",
  },
  {
    name: "an abort does not end the wait for the check of a result",
    file: "governance/results/index.ts",
    text: "timeoutOf(call), call.signal, check)",
    replacement: "timeoutOf(call), undefined, check)",
  },
  {
    name: "a second undo is proposed while the first waits, so a change can be taken back twice",
    file: "governance/undo/index.ts",
    text: 'call.by === "undo" && call.parent === callId',
    replacement: 'call.by === "undo" && call.id === callId',
  },
  {
    name: "a later added step can drop or overrule an earlier step's deny",
    file: "governance/extensions/view.ts",
    text: "const verdicts = [...call.verdicts, ...verdictsOf(view, this.#kernel)];",
    replacement: "const verdicts = verdictsOf(view, this.#kernel);",
  },
  {
    name: "a fallback parses the input afresh, and runs on another value than was approved",
    file: "governance/standard-schema/index.ts",
    text: "isShared ? outer.id : id, next)",
    replacement: "id, next)",
  },
  {
    name: "a secret that JSON spells with escapes is not masked in arguments and results",
    file: "governance/secrets/mask.ts",
    text: "[secret, JSON.stringify(secret).slice(1, -1), ...longLines(secret)]",
    replacement: "[secret, ...longLines(secret)]",
  },
  {
    name: "a compaction cuts between a call and its results",
    file: "governance/context/compaction.ts",
    text: 'if (message.role === "results") continue;',
    replacement: 'if (message.role === "note") continue;',
  },
];
