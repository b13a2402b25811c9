/**
 * Each mutant replaces `text`, which `file` under src/ has exactly once, and `test` must then fail.
 * With a list of texts, each has its own replacement.
 *
 * A mutant with an `oracle` has no `test`: that oracle of the simulation must report a breach. The
 * search starts at `seed`, which only saves time. After a change to the generator, put in the seeds
 * that `npm run mutants` prints.
 */
const simulated = (oracle, mutants) => mutants.map((mutant) => ({ ...mutant, oracle }));

/** A mutant that takes a line out of the pipeline. */
const withoutStep = (name, step, seed) => ({
  name,
  seed,
  file: "harness.ts",
  text: `      ${step},\n`,
  replacement: "",
});

/** A mutant that asks a limit only once, before the call queues. */
const beforeTheQueue = (name, limit, seed) => ({
  name,
  seed,
  file: "harness.ts",
  text: [`      ${limit}.check,\n`, `      ${limit}.recheck,\n`, "      concurrencyLimit(),\n"],
  replacement: ["", "", `${limit}.check, concurrencyLimit(),`],
});

const withoutLink = (link, test) => ({
  name: `the chain lacks ${link}`,
  file: "governance/permissions/policy.ts",
  text: `    ${link},\n`,
  replacement: "",
  test,
});

export const MUTANTS = [
  ...simulated("Judged last", [
    {
      name: "a yes from ask skips the policy",
      seed: 3,
      file: "governance/permissions/tool-policy.ts",
      text: "call.tool.policy ? consult",
      replacement: "call.tool.policy && !call.approved ? consult",
    },
    {
      name: "a call that queued is not judged again",
      seed: 363,
      file: "governance/limits/concurrency.ts",
      text: "{ ...call, waited: true }",
      replacement: "call",
    },
    {
      name: "a retry is not judged again",
      seed: 149,
      file: "governance/retry/retry.ts",
      text: "waited: true, ",
      replacement: "",
    },
    {
      name: "a grant ignores its link",
      seed: 481,
      file: "governance/permissions/grants.ts",
      text: "[step, call.tool.name,",
      replacement: "[call.tool.name,",
    },
    {
      name: "a grant ignores its tool",
      seed: 192,
      file: "governance/permissions/grants.ts",
      text: "[step, call.tool.name,",
      replacement: "[step,",
    },
    {
      name: "all but false counts as yes",
      seed: 27,
      file: "session/decisions.ts",
      text: "decision.approved === true",
      replacement: "decision.approved !== false",
    },
    {
      name: "an approval holds for any input",
      seed: 3010,
      file: "kernel/call/approval.ts",
      text: "canonical(question.input) === canonical(input)",
      replacement: "true",
    },
    {
      name: "a queued yes answers a newer question",
      seed: 4426,
      file: "session/waiting.ts",
      text: "canonical(shown.input) !== canonical(open.question?.input)",
      replacement: "false",
    },
    {
      name: "a step's two passes run at once",
      seed: 841,
      file: "governance/extensions/added.ts",
      text: "await earlier.catch(() => undefined)",
      replacement: "undefined",
    },
    {
      name: "a changed input skips the policy",
      seed: 179,
      file: "kernel/call/judge.ts",
      text: "if (isDenied) return",
      replacement: "if (isDenied && !call.session.state.open.get(call.id)?.isChanged) return",
    },
  ]),

  ...simulated("What was judged is what runs", [
    {
      name: "attempts share one input",
      seed: 113,
      file: "kernel/call/run.ts",
      text: "input: inputOf(call)",
      replacement: "input: call.input",
    },
    {
      name: "a policy can change the input",
      seed: 44,
      file: "governance/permissions/tool-policy.ts",
      text: "(inputOf(call),",
      replacement: "(call.input,",
    },
    {
      name: "a preview can change the input",
      seed: 200,
      file: "kernel/call/question.ts",
      text: "preview?.(inputOf(call))",
      replacement: "preview?.(call.input)",
    },
    {
      name: "the proposed input runs in place of the changed one",
      seed: 127,
      file: "session/waiting.ts",
      text: "arguments: open.arguments, ",
      replacement: "",
    },
  ]),

  ...simulated("At most once", [
    {
      name: "L3 calls skip the write-ahead flush",
      seed: 3,
      file: "kernel/call/write-ahead.ts",
      text: 'if (risk === "L1" &&',
      replacement: 'if (risk === "L3" || risk === "L1" &&',
    },
    {
      name: "journal.sync is never called",
      seed: 2,
      file: "session/journal.ts",
      text: "await this.#journal.sync?.(this.#session);",
      replacement: "",
    },
    {
      name: "a call that has started may start again",
      seed: 76,
      file: "kernel/call/write-ahead.ts",
      text: "open.started && !(idempotent && open.started.idempotent)",
      replacement: "false",
    },
    {
      name: "a fallback follows a tool that may have had its effect",
      seed: 5,
      file: "governance/fallback/index.ts",
      text: " && tool.idempotent === true",
      replacement: "",
    },
    {
      name: "a fallback's start is not stored first",
      seed: 834,
      file: "kernel/call/write-ahead.ts",
      text: ' || call.by === "fallback"',
      replacement: "",
    },
    {
      name: "a read with its own id is not stored first",
      seed: 29,
      file: "kernel/call/write-ahead.ts",
      text: " || isNamed",
      replacement: "",
    },
    {
      name: "an id is forgotten once its call has ended",
      seed: 454,
      file: "session/own-ids.ts",
      text: " && !named.has(call.id)",
      replacement: "",
    },
  ]),

  ...simulated("One ending", [
    {
      name: "close does not wait for a call that arrives meanwhile",
      seed: 156,
      file: "session/activity.ts",
      text: "true;\n    await Promise.allSettled(this.#underWay);",
      replacement: "true;",
    },
    {
      name: "recovery leaves a call open",
      seed: 45,
      file: "session/recovery.ts",
      text: "if (isResumable(open)) continue;",
      replacement: "continue;",
    },
    {
      name: "a sub-agent does not see an id that is in the pipeline",
      seed: 263,
      file: "session/own-ids.ts",
      text: "parent ? parent.#inside : new Map()",
      replacement: "new Map()",
    },
    {
      name: "a call that is kept waiting has no result",
      seed: 13,
      file: "kernel/record/history.ts",
      text: "this.#addResult({ callId: event.callId,",
      replacement: "void ({ callId: event.callId,",
    },
  ]),

  ...simulated("Limits count starts", [
    beforeTheQueue("a rate limit counts a call when it joins the queue", "rate", 2382),
    beforeTheQueue("queued calls reach a tool whose breaker has opened", "breaker", 645),
    withoutStep("a rate limit counts a call from before it waited", "rate.recheck", 2382),
    {
      name: "a breaker is not asked again after a slow journal",
      seed: 1069,
      file: "kernel/call/breakers.ts",
      text: 'breaker.state === "closed" || probes.has(call) ?',
      replacement: "true ?",
    },
    {
      name: "a failed probe does not open the breaker",
      seed: 49,
      file: "kernel/breaker.ts",
      text: 'if (health === "failure") this.#open();',
      replacement: "",
    },
    {
      name: "a clock set back holds a breaker",
      seed: 532,
      file: "kernel/breaker.ts",
      text: "Math.min(state.until, this.#clock.now() + this.#limits.cooldownMs)",
      replacement: "state.until",
    },
    {
      name: "a clock set back holds a rate limit",
      seed: 943,
      file: "governance/limits/rate-limit.ts",
      text: "else if (at > now) starts.set(place, now);",
      replacement: "",
    },
    {
      name: "all keys share one rate limit",
      seed: 52,
      file: "governance/limits/rate-limit.ts",
      text: "startsFor(byKey, key, now, perMs)",
      replacement: 'startsFor(byKey, "", now, perMs)',
    },
  ]),

  ...simulated("Every wait ends", [
    {
      name: "a preview that hangs is waited for",
      seed: 84,
      file: "kernel/call/question.ts",
      text: "PREVIEW_MS, signal,",
      replacement: "PREVIEW_MS, undefined,",
    },
    {
      name: "a brief that hangs is waited for",
      seed: 253,
      file: "kernel/loop/loop.ts",
      text: "until(signal, loop.brief",
      replacement: "until(undefined, loop.brief",
    },
    {
      name: "a step that hangs is waited for",
      seed: 107,
      file: "governance/extensions/added.ts",
      text: "await until(call.signal, working)",
      replacement: "await until(undefined, working)",
    },
    {
      name: "a journal that hangs is waited for",
      seed: 92,
      file: "session/journal.ts",
      text: "untilSoonAfter(this.#clock, signal,",
      replacement: "untilSoonAfter(this.#clock, undefined,",
    },
    {
      name: "a stop that hangs is waited for",
      seed: 11,
      file: "kernel/loop/stops.ts",
      text: "until(signal, ending)",
      replacement: "until(undefined, ending)",
    },
  ]),

  ...simulated("Stored before told", [
    {
      name: "a result does not wait for the journal",
      seed: 2,
      file: "session/results.ts",
      text: "await record.flush(signal);",
      replacement: "",
    },
    {
      name: "a call waits on a question that was not stored",
      seed: 223,
      file: "governance/steps/report.ts",
      text: "outcome = await onceStored(call, outcome);",
      replacement: "void onceStored;",
    },
    {
      name: "an event that was stored twice counts twice",
      seed: 1710,
      file: "session/journal.ts",
      text: "twin?.type !== event.type || canonical(twin) !== canonical(event)",
      replacement: "true",
    },
    {
      name: "a code that has no JSON blocks the journal",
      seed: 21,
      file: "session/masked.ts",
      text: 'if (typeof part === "bigint") return String(part);',
      replacement: "",
    },
  ]),

  ...simulated("Reports are true", [
    {
      name: "a crash during a change loses its undo",
      seed: 3,
      file: "kernel/call/run.ts",
      text: "return session.flush(signal).catch(() => {});",
      replacement: "",
    },
    {
      name: "a brief that throws makes the run reject",
      seed: 589,
      file: "kernel/loop/loop.ts",
      text: "failure = { reason",
      replacement: "throw error; failure = { reason",
    },
    {
      name: "a duration includes a person's time",
      seed: 5,
      file: "governance/steps/report.ts",
      text: "Math.max(begun, approvedAt)",
      replacement: "begun",
    },
    {
      name: "a change that fails its check loses its undo",
      seed: 3,
      file: "kernel/call/report.ts",
      text: 'status === "error" ? open.undo : undefined',
      replacement: "undefined",
    },
    {
      name: "an answer that fits its schema is taken for a leaked call",
      seed: 131,
      file: "harness.ts",
      text: "noLeakedCall(() => registry.names(), answer?.fits)",
      replacement: "noLeakedCall(() => registry.names())",
    },
    {
      name: "a step's second pass says that the call never ran",
      seed: 76,
      file: "governance/extensions/added.ts",
      text: "? first : second",
      replacement: "? second : second",
    },
  ]),

  ...simulated("Read is not obeyed", [
    {
      name: "a sub-agent's task vouches",
      seed: 447,
      file: "governance/flow/state.ts",
      text: "if (event.agent === undefined) this",
      replacement: "this",
    },
    {
      name: "an attachment vouches",
      seed: 78,
      file: "governance/flow/state.ts",
      text: "valuesIn(event.prompt)",
      replacement: "valuesIn(`${event.prompt} ${event.attachment}`)",
    },
    {
      name: "a tool vouches for what it was given",
      seed: 622,
      file: "governance/flow/note.ts",
      text: " && !wasGiven(value)",
      replacement: "",
    },
    {
      name: "a compaction forgets what was read",
      seed: 370,
      file: "governance/flow/state.ts",
      text: '      case "flow_noted":',
      replacement:
        'case "compacted": this.sources.clear(); this.untrusted.clear(); break; case "flow_noted":',
    },
    {
      name: "a look-alike letter counts as a capital",
      seed: 447,
      file: "governance/flow/destinations.ts",
      text: "/[A-Z]/g",
      replacement: "/./g",
    },
    {
      name: "a fallback is not watched",
      seed: 1,
      file: "governance/flow/link.ts",
      text: '(served || call).by === "user"',
      replacement: 'served || call.by === "user"',
    },
    {
      name: "a yes to a changed input vouches for the old destination",
      seed: 1,
      file: "kernel/record/life.ts",
      text: ", destinations: undefined",
      replacement: "",
    },
    {
      name: "a prompt vouches for nothing",
      seed: 1,
      file: "governance/flow/state.ts",
      text: "valuesIn(event.prompt)",
      replacement: "[]",
    },
  ]),

  ...simulated("A service gets what it asks for", [
    {
      name: "a run ignores keepWaiting",
      seed: 1,
      file: "session/waiting.ts",
      text: "if (!keepWaiting)",
      replacement: "if (true)",
    },
    {
      name: "an approval ignores keepWaiting",
      seed: 1,
      file: "governance/steps/report.ts",
      text: "call.keepWaiting &&",
      replacement: "false &&",
    },
    {
      name: "the ending of a call that was kept waiting is not told",
      seed: 1,
      file: "kernel/record/history.ts",
      text: 'this.#late.push({ role: "note", text, ...mediaOf(event) });',
      replacement: "",
    },
    {
      name: "a random default is drawn again",
      seed: 1,
      file: "governance/standard-schema/parse-input.ts",
      text: "earlier ? restored(",
      replacement: "false ? restored(",
    },
    {
      name: "an asynchronous stop is not heeded",
      seed: 1,
      file: "kernel/loop/stops.ts",
      text: "if (!ending) continue;",
      replacement: "if (!ending || ending.catch?.(() => {})) continue;",
    },
  ]),

  withoutLink("sensitivePaths(footprintOf)", "governance/paths/path-links.test.ts"),
  withoutLink("roleLink(name, role, riskOfCall)", "governance/rules/policy.test.ts"),
  withoutLink("deniedTools(sets)", "governance/tool-lists/tool-lists.test.ts"),
  withoutLink("allowedTools(sets)", "governance/tool-lists/tool-lists.test.ts"),
  withoutLink("pathRules(footprintOf)", "governance/paths/path-links.test.ts"),
  withoutLink("commands", "governance/commands/commands.test.ts"),
  withoutLink("sandboxLink(footprintOf)", "governance/sandbox/sandbox.test.ts"),
  withoutLink("flowLink(sets, toolNamed, riskOfCall)", "governance/flow/flow.test.ts"),
  withoutLink("toolPolicy", "governance/rules/policy.test.ts"),
  withoutLink(
    'modeLink(settings.mode ?? "default", riskOfCall)',
    "governance/rules/policy.test.ts",
  ),
  {
    name: "an id that a crash left open is said to wait",
    file: "session/session.ts",
    text: "await until(call.signal, this.#root.recover());",
    replacement: "",
    test: "session/service.test.ts",
  },
  {
    name: "a call that a step gave up on waits again, and starts twice",
    file: "governance/extensions/added.ts",
    text: "!(await mayHaveRun(call, passes))",
    replacement: "mayHaveRun",
    test: "governance/extensions/added.test.ts",
  },
  {
    name: "a sub-agent may read what any one of its roles may",
    file: "governance/paths/reach.ts",
    text: "rules.every(",
    replacement: "rules.some(",
    test: "governance/flow/sub-agent-reads.test.ts",
  },
  {
    name: "output is cut before it is masked",
    file: "governance/steps/mask-and-cut.ts",
    text: "cut(call.session.mask(outcome.output), limit(call))",
    replacement: "call.session.mask(cut(outcome.output, limit(call)))",
    test: "governance/secrets/mask-and-cut.test.ts",
  },
];
