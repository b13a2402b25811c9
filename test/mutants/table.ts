/**
 * Each mutant replaces `text`, which `file` under src/ has exactly once, and `test` must then fail.
 * With a list of texts, each has its own replacement. A test is named by its file under test/,
 * without `.test.ts`, and by the first words of its name. No other test of that file is run.
 *
 * A mutant with an `oracle` has no `test`: that oracle of the simulation must report a breach. The
 * search starts at `seed`, which only saves time. After a change to the generator, put in the seeds
 * that `npm run check -- mutants` prints.
 */
import { PARTS } from "../../src/harness.ts";

const simulated = (oracle, mutants) => mutants.map((mutant) => ({ ...mutant, oracle }));

/** For each part, a test that fails without it. */
const PART_TESTS = {
  "own-fields": [
    "governance/own-fields/own-fields",
    "a near miss of any declared field is refused",
  ],
  repair: ["governance/repair/in-a-harness", "a tool gets the mended input"],
  repetition: [
    "governance/limits/limits",
    "a repeated call and result is warned of at the third time",
  ],
  rules: ["governance/tool-lists/tool-lists", "denyTools stops the tool that it names"],
  "sensitive-paths": [
    "governance/paths/path-links",
    "a call that would read credentials is stopped",
  ],
  roles: ["governance/rules/policy", "a role narrows whatever the mode"],
  "tool-lists": ["governance/tool-lists/tool-lists", "denyTools stops the tool that it names"],
  paths: ["governance/paths/path-links", "a call that would read a denied path is stopped"],
  commands: ["governance/commands/commands", "a deny rule catches every spelling"],
  sandbox: ["governance/sandbox/sandbox", "leaving the sandbox asks"],
  flow: ["governance/flow/flow", "only whole destinations are vouched for"],
  modes: ["governance/rules/policy", "each mode treats the risk levels"],
  fallback: ["governance/fallback/resilience", "a fallback takes one hop"],
  retry: ["governance/retry/retry", "an idempotent tool that breaks is tried again"],
  limits: ["governance/limits/limits", "a rate limit refuses"],
  results: ["governance/results/results", "a result that misses its schema"],
  undo: ["governance/undo/undo", "a tool's own undo takes the pipeline"],
  "leaked-calls": ["kernel/loop/loop", "a call written as text is not the answer"],
  extensions: ["governance/extensions/added", "a step that calls next twice at once"],
  "standard-schema": ["governance/standard-schema/parse-input", "the gate checks the JSON Schema"],
  "answer-schema": ["kernel/loop/loop", "an answer must fit the output schema"],
  context: ["governance/context/compaction", "old output goes first"],
  secrets: ["governance/secrets/mask-and-cut", "the cut leaves no piece of a secret"],
};

function withoutPart({ name }) {
  if (!PART_TESTS[name]) throw new Error(`Add a test of the part "${name}" to PART_TESTS.`);
  return {
    name: `the harness lacks the part ${name}`,
    file: "harness.ts",
    text: "\n];",
    replacement: `].filter((part) => part.name !== "${name}");`,
    test: PART_TESTS[name],
  };
}

/** A rule of a missing part is refused at the start. A missing link shows only in a verdict. */
const withoutLink = (link, test) => ({
  name: `the chain lacks the link ${link}`,
  file: "kernel/call/links.ts",
  text: "?? byRisk]",
  replacement: `?? byRisk].filter(({ name }) => name !== "${link}")`,
  test,
});

export const MUTANTS = [
  ...simulated("Judged last", [
    {
      name: "a yes from ask skips the policy",
      seed: 7,
      file: "kernel/call/links.ts",
      text: "call.tool.policy && consult",
      replacement:
        "call.session.state.open.get(call.id)?.life.approval ? undefined : call.tool.policy && consult",
    },
    {
      name: "a call that queued is not judged again",
      seed: 1087,
      file: "kernel/call/judge.ts",
      text: "call !== fresh",
      replacement: "call !== fresh && call.session.flights.get(call.id).hasRun",
    },
    {
      name: "a retry is not judged again",
      seed: 445,
      file: "kernel/call/judge.ts",
      text: "call !== fresh",
      replacement: "call !== fresh && !call.session.flights.get(call.id).hasRun",
    },
    {
      name: "a grant ignores its link",
      seed: 1441,
      file: "kernel/call/approval.ts",
      text: "[step, call.name,",
      replacement: "[call.name,",
    },
    {
      name: "a grant ignores its tool",
      seed: 574,
      file: "kernel/call/approval.ts",
      text: "[step, call.name,",
      replacement: "[step,",
    },
    {
      name: "all but false counts as yes",
      seed: 79,
      file: "kernel/call/approval.ts",
      text: "approved === true",
      replacement: "approved !== false",
    },
    {
      name: "an approval holds for any input",
      seed: 9028,
      file: "kernel/call/approval.ts",
      text: "canonical(approval.question.input) === canonical(call.input)",
      replacement: "true",
    },
    {
      name: "a queued yes answers a newer question",
      seed: 13276,
      file: "session/waiting.ts",
      text: "canonical(shown.input) !== canonical(questionOf(open.life)?.input)",
      replacement: "false",
    },
    {
      name: "a step's two passes run at once",
      seed: 2521,
      file: "governance/extensions/added.ts",
      text: "await earlier.catch(() => undefined)",
      replacement: "undefined",
    },
    {
      name: "a changed input skips the policy",
      seed: 535,
      file: "kernel/call/judge.ts",
      text: 'if (verdict === "deny")',
      replacement:
        'if (verdict === "deny" && !call.session.state.open.get(call.id)?.life.approval?.isChanged)',
    },
  ]),

  ...simulated("What was judged is what runs", [
    {
      name: "attempts share one input",
      seed: 337,
      file: "kernel/call/run.ts",
      text: "input = inputOf(call)",
      replacement: "input = call.input",
    },
    {
      name: "a policy can change the input",
      seed: 130,
      file: "kernel/call/links.ts",
      text: "(inputOf(call),",
      replacement: "(call.input,",
    },
    {
      name: "a preview can change the input",
      seed: 598,
      file: "kernel/call/question.ts",
      text: "preview?.(inputOf(call))",
      replacement: "preview?.(call.input)",
    },
    {
      name: "the proposed input runs in place of the changed one",
      seed: 379,
      file: "session/waiting.ts",
      text: "arguments: open.arguments, ",
      replacement: "",
    },
    {
      name: "a step may change a fallback's input",
      seed: 6122,
      file: "governance/extensions/view.ts",
      text: "    if (outer) return refused(",
      replacement: "    if (false) return refused(",
    },
    {
      name: "a step's rewrite is applied again for the fallback",
      seed: 563,
      file: "governance/extensions/view.ts",
      text: ["flight && this.#changes.get(flight)", "if (outer) return refused("],
      replacement: ["undefined", "if (false) return refused("],
    },
  ]),

  ...simulated("At most once", [
    {
      name: "L3 calls skip the write-ahead flush",
      seed: 7,
      file: "kernel/call/write-ahead.ts",
      text: 'if (risk === "L1" &&',
      replacement: 'if (risk === "L3" || risk === "L1" &&',
    },
    {
      name: "journal.sync is never called",
      seed: 4,
      file: "session/journal.ts",
      text: "await this.#journal.sync?.(this.#session);",
      replacement: "",
    },
    {
      name: "a call that has started may start again",
      seed: 226,
      file: "kernel/call/write-ahead.ts",
      text: "start && !(idempotent && start.idempotent)",
      replacement: "false",
    },
    {
      name: "a fallback follows a tool that may have had its effect",
      seed: 13,
      file: "governance/fallback/index.ts",
      text: " && tool.idempotent === true",
      replacement: "",
    },
    {
      name: "a fallback's start is not stored first",
      seed: 2500,
      file: "kernel/call/write-ahead.ts",
      text: " || open.isInner",
      replacement: "",
    },
    {
      name: "a read with its own id is not stored first",
      seed: 85,
      file: "kernel/call/write-ahead.ts",
      text: " || open.ownId",
      replacement: "",
    },
    {
      name: "an id is forgotten once its call has ended",
      seed: 1360,
      file: "session/own-ids.ts",
      text: "named.end ??= event",
      replacement: "this.named.delete(event.callId)",
    },
    {
      name: "a call counts as repeatable though its fallback is not",
      seed: 180,
      file: "kernel/record/state.ts",
      text: "idempotent && inner.idempotent",
      replacement: "idempotent",
    },
  ]),

  ...simulated("One ending", [
    {
      name: "close does not wait for a call that arrives meanwhile",
      seed: 466,
      file: "session/activity.ts",
      text: "true;\n    await Promise.allSettled(this.#underWay);",
      replacement: "true;",
    },
    {
      name: "recovery leaves a call open",
      seed: 133,
      file: "session/recovery.ts",
      text: "if (!isResumable(open)) withdraw(session, open, CRASH);",
      replacement: "",
    },
    {
      name: "a sub-agent does not see an id that is in the pipeline",
      seed: 787,
      file: "kernel/record/record.ts",
      text: "parent?.flights ?? new Map()",
      replacement: "new Map()",
    },
    {
      name: "a call that is kept waiting has no result",
      seed: 37,
      file: "session/waiting.ts",
      text: "history.addResult(",
      replacement: "history.awaited.clear(); void (",
    },
  ]),

  ...simulated("Limits count starts", [
    {
      name: "a rate limit counts a call when it joins the queue",
      seed: 7144,
      file: "governance/limits/index.ts",
      text: "{ attempt: concurrencyLimit(), limit: rateLimit() }",
      replacement: `((queue, rate) =>
        ({ attempt: (call, next) => rate.check(call, () => queue(call, next)) })
      )(concurrencyLimit(), rateLimit())`,
    },
    {
      name: "a rate limit counts a call from before it waited",
      seed: 7144,
      file: "governance/limits/rate-limit.ts",
      text: "= false;\n      return takePlace(call, next);",
      replacement: "= false; return next();",
    },
    {
      name: "a clock set back holds a breaker",
      seed: 1594,
      file: "kernel/breaker.ts",
      text: "Math.min(state.until, this.#clock.now() + this.#limits.cooldownMs)",
      replacement: "state.until",
    },
    {
      name: "a clock set back holds a rate limit",
      seed: 2827,
      file: "governance/limits/rate-limit.ts",
      text: "else if (at > now) starts.set(place, now);",
      replacement: "",
    },
    {
      name: "all keys share one rate limit",
      seed: 154,
      file: "governance/limits/rate-limit.ts",
      text: "startsFor(byKey, String(key),",
      replacement: 'startsFor(byKey, "",',
    },
    {
      name: "a pass that never reaches the tool uses up a rate limit",
      seed: 171,
      file: "governance/limits/rate-limit.ts",
      text: "place.isReserved || ",
      replacement: "",
    },
  ]),

  ...simulated("Breakers count starts", [
    {
      name: "one principal's errors open a breaker for all",
      seed: 2046,
      file: "kernel/call/breakers.ts",
      text: "if (who === undefined) return { list: [shared], failing };",
      replacement: "return { list: [shared], failing: new Set() };",
    },
    {
      name: "queued calls reach a tool whose breaker has opened",
      seed: 1933,
      file: "kernel/call/pipeline.ts",
      text: ["breakers(kernel.settings.breaker), ", '...all("attempt")'],
      // The queue is the last step of that stage.
      replacement: [
        "",
        '...all("attempt").toSpliced(-1, 0, late(breakers(kernel.settings.breaker).check))',
      ],
    },
    {
      name: "a breaker is not asked again after a slow journal",
      seed: 3205,
      file: "kernel/call/breakers.ts",
      text: 'each.state === "closed" || probes.get(each) === call',
      replacement: "true",
    },
    {
      name: "a failed probe does not open the breaker",
      seed: 145,
      file: "kernel/breaker.ts",
      text: 'if (health === "failure") this.#open();',
      replacement: "",
    },
  ]),

  ...simulated("Every wait ends", [
    {
      name: "a preview that hangs is waited for",
      seed: 250,
      file: "kernel/call/question.ts",
      text: "PREVIEW_MS, signal,",
      replacement: "PREVIEW_MS, undefined,",
    },
    {
      name: "a brief that hangs is waited for",
      seed: 757,
      file: "session/start-run.ts",
      text: "until(signal, briefs)",
      replacement: "until(undefined, briefs)",
    },
    {
      name: "a step that hangs is waited for",
      seed: 319,
      file: "governance/extensions/added.ts",
      text: "await until(call.signal, working)",
      replacement: "await until(undefined, working)",
    },
    {
      name: "a journal that hangs is waited for",
      seed: 274,
      file: "session/journal.ts",
      text: "untilSoonAfter(this.#clock, signal,",
      replacement: "untilSoonAfter(this.#clock, undefined,",
    },
    {
      name: "a stop that hangs is waited for",
      seed: 31,
      file: "kernel/loop/stops.ts",
      text: "until(signal, ending)",
      replacement: "until(undefined, ending)",
    },
  ]),

  ...simulated("Stored before told", [
    {
      name: "a result does not wait for the journal",
      seed: 4,
      file: "session/results.ts",
      text: "await record.flush(signal);",
      replacement: "",
    },
    {
      name: "a call waits on a question that was not stored",
      seed: 667,
      file: "kernel/call/waiting.ts",
      text: "await session.flush(signal);",
      replacement: "",
    },
    {
      name: "an event that was stored twice counts twice",
      seed: 5128,
      file: "session/journal.ts",
      text: "!isRepeat",
      replacement: "true",
    },
    {
      name: "a code that has no JSON blocks the journal",
      seed: 61,
      file: "session/masked.ts",
      text: 'if (typeof part === "bigint") return String(part);',
      replacement: "",
    },
  ]),

  ...simulated("Reports are true", [
    {
      name: "a crash during a change loses its undo",
      seed: 7,
      file: "governance/undo/index.ts",
      text: "return session.flush(signal)?.catch(() => {});",
      replacement: "",
    },
    {
      name: "a brief that throws makes the run reject",
      seed: 1765,
      file: "session/start-run.ts",
      text: "} catch (error) {",
      replacement: "} catch (error) { throw error;",
    },
    {
      name: "a duration includes a person's time",
      seed: 13,
      file: "kernel/call/report.ts",
      text: "Math.max(begun, approvalOf(life)?.at ?? begun)",
      replacement: "begun",
    },
    {
      name: "a change that fails its check loses its undo",
      seed: 7,
      file: "governance/undo/index.ts",
      text: 'status !== "refused"',
      replacement: 'status === "ok"',
    },
    {
      name: "an answer that fits its schema is taken for a leaked call",
      seed: 391,
      file: "governance/leaked-calls/index.ts",
      text: "session.root === session && isWanted",
      replacement: "false",
    },
    {
      name: "a call is said to be refused after its tool ran",
      seed: 23,
      file: "kernel/call/report.ts",
      text: 'if (outcome.status !== "refused") return outcome;',
      replacement: "return outcome;",
    },
    {
      name: "a call is said to have run after its timeoutFor threw",
      seed: 359,
      file: "kernel/call/run.ts",
      text: "    const timeout = new",
      replacement: "    session.flights.get(id).hasRun = true;\n    const timeout = new",
    },
    {
      name: "the rejection of access or rateLimit.key is left unhandled",
      seed: 98,
      file: "governance/errors.ts",
      text: "value.catch(() => {});",
      replacement: "",
    },
    {
      name: "the rejection of timeoutFor is left unhandled",
      seed: 476,
      file: "kernel/call/timeout.ts",
      text: "ms.catch(() => {})",
      replacement: "{}",
    },
    {
      name: "the rejection of a listener is left unhandled",
      seed: 8,
      file: "kernel/emitter.ts",
      text: "result.catch(() => {})",
      replacement: "{}",
    },
    {
      name: "an argument that is not JSON makes the call throw",
      seed: 38,
      file: "kernel/record/messages.ts",
      text: "  } catch (error) {",
      replacement: "  } catch (error) { throw error;",
    },
  ]),

  ...simulated("Read is not obeyed", [
    {
      name: "a sub-agent's task vouches",
      seed: 1339,
      file: "governance/flow/state.ts",
      text: "if (event.agent === undefined) this",
      replacement: "this",
    },
    {
      name: "an attachment vouches",
      seed: 232,
      file: "governance/flow/state.ts",
      text: "valuesIn(event.prompt)",
      replacement: "valuesIn(`${event.prompt} ${event.attachment}`)",
    },
    {
      name: "a tool vouches for what it was given",
      seed: 1864,
      file: "governance/flow/note.ts",
      text: " && !wasGiven(value)",
      replacement: "",
    },
    {
      name: "a compaction forgets what was read",
      seed: 1108,
      file: "governance/flow/state.ts",
      text: '      case "flow_noted":',
      replacement:
        'case "compacted": this.sources.clear(); this.untrusted.clear(); break; case "flow_noted":',
    },
    {
      name: "a look-alike letter counts as a capital",
      seed: 1339,
      file: "governance/flow/destinations.ts",
      text: "/[A-Z]/g",
      replacement: "/./g",
    },
    {
      name: "a fallback is not watched",
      seed: 22681,
      file: "governance/flow/link.ts",
      text: "call.outer ?? call",
      replacement: 'call.outer ? { by: "user" } : call',
    },
    {
      name: "a yes to a changed input vouches for the old destination",
      seed: 9757,
      file: "governance/flow/state.ts",
      text: " || event.input",
      replacement: "",
    },
    {
      name: "a prompt vouches for nothing",
      seed: 10,
      file: "governance/flow/state.ts",
      text: "valuesIn(event.prompt)",
      replacement: "[]",
    },
  ]),

  ...simulated("A service gets what it asks for", [
    {
      name: "a run ignores keepWaiting",
      seed: 37,
      file: "session/waiting.ts",
      text: "if (!keep)",
      replacement: "if (true)",
    },
    {
      name: "an approval ignores keepWaiting",
      seed: 1216,
      file: "kernel/call/waiting.ts",
      text: "call.keepWaiting &&",
      replacement: "false &&",
    },
    {
      name: "the ending of a call that was kept waiting is not told",
      seed: 103,
      file: "session/waiting.ts",
      text: "history.addNote(",
      replacement: "void (",
    },
    {
      name: "a random default is drawn again",
      seed: 460,
      file: "governance/standard-schema/parse-input.ts",
      text: "earlier ? restored(",
      replacement: "false ? restored(",
    },
    {
      name: "an asynchronous stop is not heeded",
      seed: 31,
      file: "kernel/loop/stops.ts",
      text: "if (!ending) continue;",
      replacement: "if (!ending || ending.catch?.(() => {})) continue;",
    },
  ]),

  ...simulated("A fallback has no more rights", [
    {
      name: "a deny at a retry is dropped, and the fallback runs",
      seed: 69,
      file: "kernel/call/judge.ts",
      text: "if (denied) return denied;",
      replacement: "",
    },
  ]),

  ...simulated("A call moves only forward", [
    {
      name: "a stored rejection is undone if the next line is torn",
      seed: 3558,
      file: "kernel/record/life.ts",
      text: "  const { start } = life;\n  switch",
      replacement:
        "  if (!isLive && event.approved === false && !event.agent) return life;\n  const { start } = life;\n  switch",
    },
    {
      name: "a rejection is not final for a step's second pass",
      seed: 79,
      file: "kernel/call/approval.ts",
      text: "rejectionOf(call) ?? (await next(call))",
      replacement:
        "(call.wasAsked && rejectionOf(call)) || ((call.wasAsked = true) && (await next(call)))",
    },
    {
      name: "recovery runs a sub-agent's call as the parent",
      seed: 57,
      file: "session/recovery.ts",
      text: "isOwn(open) && ",
      replacement: "",
    },
    {
      name: "the parent may approve a sub-agent's call",
      seed: 32,
      file: "session/waiting.ts",
      text: "if (agent !== undefined) return false;",
      replacement: "",
    },
    {
      name: "a postponed call keeps its approval",
      seed: 503,
      file: "kernel/record/life.ts",
      text: 'question ? { stage: "waiting", question } : life',
      replacement: "life",
    },
    {
      name: "a call that waits in a closed sub-agent has no ending",
      seed: 32,
      file: "session/open-session.ts",
      text: "this.#endSubAgentsCalls();",
      replacement: "",
    },
    {
      name: "a call for which a step says waiting has no ending",
      seed: 170,
      file: "kernel/call/waiting.ts",
      text: 'lifeOf(call)?.stage !== "waiting" || hasRun(call)',
      replacement: "false",
    },
  ]),

  ...simulated("An id names one call", [
    {
      name: "an id that the harness gave out runs again",
      seed: 8,
      file: "session/own-ids.ts",
      text: " || this.#prefixes.has(prefixOf(String(id)))",
      replacement: "",
    },
  ]),

  ...simulated("Verdicts follow the rules", [
    {
      name: "a yes vouches for a URL that the question never showed",
      seed: 657,
      file: "governance/flow/link.ts",
      text: "text.includes(JSON.stringify(each))",
      replacement: "true",
    },
  ]),

  ...simulated("A session is its principal's", [
    {
      name: "a stranger who knows the principal's facts gets into an owner's session",
      seed: 17,
      file: "session/owner.ts",
      text: "owner === undefined ? isSame(principal) : opener.owner === owner",
      replacement: "isSame(principal) || (owner !== undefined && opener.owner === owner)",
    },
    {
      name: "a sub-agent's principal is not checked while the journal is read",
      seed: 44,
      file: "session/sessions.ts",
      text: "open.isLoaded ? undefined :",
      replacement: "open.isLoaded || open.parent ? undefined :",
    },
  ]),

  ...simulated("Every extension is closed", [
    {
      name: "an extension that fails to close keeps the others open",
      seed: 50,
      file: "governance/extensions/index.ts",
      text: "async (each) => each.close?.()",
      replacement: "(each) => each.close?.()",
    },
  ]),

  ...simulated("The gate holds", [
    {
      name: "the gate is not asked again after a queue",
      seed: 293,
      file: "kernel/call/pipeline.ts",
      text: "judge.again,\n      gate.recheck,",
      replacement: "judge.again,",
    },
    {
      name: "NaN passes for an argument that was not given",
      seed: 53,
      file: "kernel/record/messages.ts",
      text: 'text.includes("null")',
      replacement: "false",
    },
  ]),

  ...simulated("Renaming changes no verdict", [
    {
      name: "a tool called delegate is not watched",
      seed: 732,
      file: "governance/flow/link.ts",
      text: "DELEGATES in call.tool",
      replacement: 'call.name === "delegate"',
    },
    {
      name: "a yes to the mode answers a step called mode",
      seed: 1692,
      file: "governance/extensions/view.ts",
      text: "...(isTaken &&",
      replacement: "...(false &&",
    },
  ]),

  ...simulated("No piece of a secret gets out", [
    {
      name: "a cut leaves a piece of a secret",
      seed: 15,
      file: "kernel/record/record.ts",
      text: "cut(this.#shared.mask(text, this), most)",
      replacement: "this.#shared.mask(cut(text, most), this)",
    },
    {
      name: "the readers' log gets the exact event",
      seed: 15,
      file: "session/outlet.ts",
      text: "writer?.write(shown,",
      replacement: "writer?.write(maskedCopy(event)[0],",
    },
  ]),

  ...PARTS.map(withoutPart),

  withoutLink("sensitive_paths", PART_TESTS["sensitive-paths"]),
  withoutLink("role", PART_TESTS.roles),
  withoutLink("denied_tools", PART_TESTS["tool-lists"]),
  withoutLink("allowed_tools", ["governance/tool-lists/tool-lists", "allowTools waives"]),
  withoutLink("path_rules", PART_TESTS.paths),
  withoutLink("command_rules", PART_TESTS.commands),
  withoutLink("sandbox", PART_TESTS.sandbox),
  withoutLink("flow", PART_TESTS.flow),
  withoutLink("tool_policy", ["governance/rules/policy", "a policy that returns nonsense"]),
  withoutLink("mode", PART_TESTS.modes),

  {
    name: "a step's second pass hides the result of the first",
    file: "governance/extensions/added.ts",
    text: "? first : second",
    replacement: "? second : second",
    test: ["governance/extensions/after-a-run", "a second pass that is refused"],
  },
  {
    name: "a step says that a call never ran, after it has",
    file: "kernel/call/report.ts",
    text: 'if (outcome.status !== "refused") return outcome;',
    replacement: "return outcome;",
    test: ["governance/extensions/after-a-run", "a step that refuses a call after"],
  },
  {
    name: "an id that a crash left open is said to wait",
    file: "session/session.ts",
    text: "await until(call.signal, root.activity.recovered(this.ready));",
    replacement: "",
    test: ["session/service", "a sub-agent that repeats an id after a crash"],
  },
  {
    name: "a call that a step gave up on waits again, and starts twice",
    file: "kernel/call/waiting.ts",
    text: "isTemporary(outcome) && !hasRun(call)",
    replacement: "isTemporary(outcome)",
    test: ["governance/extensions/added", "a step that gives up on a running tool"],
  },
  {
    name: "a sub-agent may read what any one of its roles may",
    file: "governance/paths/reach.ts",
    text: "rules.every(",
    replacement: "rules.some(",
    test: ["governance/flow/sub-agent-reads", "a sub-agent may read only what"],
  },
  {
    name: "a yes outside the loop ends a wrapped call",
    file: "session/waiting.ts",
    text: "if (obstacle) return",
    replacement: "if (false) return",
    test: ["adapters/wrap/bridge", "an approval outside the loop"],
  },
  {
    name: "toolApproval answers a wrapped call's question",
    file: "adapters/wrap/ai-approval.ts",
    text: 'asks && type !== "user-approval"',
    replacement: "false",
    test: ["adapters/wrap/ai-approval", "the stricter of toolApproval"],
  },
  {
    name: "a wrapped result that was cut bypasses toModelOutput",
    file: "adapters/wrap/ai-output.ts",
    text: "? NOT_WHOLE : result",
    replacement: "? result : result",
    test: ["adapters/wrap/ai-output", "a large result that only the journal has"],
  },
  {
    name: "a wrapped tool's hidden exception is recorded as ok",
    file: "adapters/wrap/agents.ts",
    text: "result !== HIDDEN_EXCEPTION",
    replacement: "true",
    test: ["adapters/wrap/agents", "an exception that the library turned"],
  },
  {
    name: "a wrapped call closes the session under another",
    file: "adapters/wrap/hold.ts",
    text: "--hold.holders === 0",
    replacement: "true",
    test: ["adapters/wrap/hold", "the last piece of work closes"],
  },
  {
    name: "output is cut before it is masked",
    file: "kernel/record/record.ts",
    text: "cut(this.#shared.mask(text, this), most)",
    replacement: "this.#shared.mask(cut(text, most), this)",
    test: PART_TESTS.secrets,
  },

  {
    name: "checkpoints: undo overwrites a file that has changed since",
    file: "adapters/tools/checkpoints/put-back.ts",
    text: "if (!isAlike(now.get(real), after))",
    replacement: "if (false)",
    test: ["adapters/tools/checkpoints", "a file that has changed since is left"],
  },
  {
    name: "checkpoints: undo deletes the only copy of a moved file",
    file: "adapters/tools/checkpoints/difference.ts",
    text: " || (!old && isMoved(path))",
    replacement: "",
    test: ["adapters/tools/checkpoints", "undo never deletes what no checkpoint holds"],
  },
  {
    name: "checkpoints: a withheld file is stored",
    file: "adapters/tools/checkpoints/snapshot.ts",
    text: ' && next?.may !== "nothing"',
    replacement: "",
    test: ["adapters/tools/checkpoints", "a withheld file is not copied"],
  },
  {
    name: "checkpoints: a command runs unasked without one",
    file: "adapters/tools/checkpoints/index.ts",
    text: "if (!isPromised) return run();",
    replacement: "return run();",
    test: ["adapters/tools/checkpoints", "a confined command does not run unasked"],
  },
  {
    name: "checkpoints: a folder that stays is said to be undone",
    file: "adapters/tools/checkpoints/put-back.ts",
    text: " && !kept.has(path)",
    replacement: "",
    test: ["adapters/tools/checkpoints", "a new folder that is not empty"],
  },
  {
    name: "confinement: a withheld file reads as empty",
    file: "platform/sandbox-view.ts",
    text: '["--ro-bind", shut.fileFor(path), path]',
    replacement: '["--dev-bind", "/dev/null", path]',
    test: ["platform/sandbox", "a loader of env files"],
  },
  {
    name: "confinement: the home folder is visible",
    file: "platform/sandbox-view.ts",
    text: '...["/run", ...(isPrivate ? [home] : [])]',
    replacement: '...["/run"]',
    test: ["platform/sandbox", "the home folder is private"],
  },
  {
    name: "confinement: a link that a command made opens its target",
    file: "platform/sandbox-home.ts",
    text: "isWithin(roots, link)",
    replacement: "false",
    test: ["platform/sandbox", "a link that a command leaves on PATH"],
  },
  {
    name: "confinement: the network is open",
    file: "platform/sandbox-run.ts",
    text: 'network ? ["--share-net"] : []',
    replacement: '["--share-net"]',
    test: ["platform/sandbox", "only the setting opens the network"],
  },
  {
    name: "confinement: a protected path can be renamed with its folder",
    file: "platform/sandbox-view.ts",
    text: "pinFolders(map, found);",
    replacement: "",
    test: ["platform/sandbox", "what the rules deny is hidden"],
  },
  {
    name: "confinement: a new protected path stays",
    file: "platform/sandbox-created.ts",
    text: "if (present.length > 0)",
    replacement: "if (false)",
    test: ["platform/sandbox", "a protected path that a command makes"],
  },
  {
    name: "confinement: Git shows a withheld file as changed",
    file: "platform/sandbox-git.ts",
    text: "if (copy) pairs",
    replacement: "if (false) pairs",
    test: ["platform/sandbox", "Git shows no change in a withheld file"],
  },
];
