/**
 * Answers that a learner might give, and that are wrong. Each replaces `text`, which the exercise's
 * solution has exactly once, and the lesson's check must then fail. An entry
 * with a `file` breaks that file, on which the exercise relies.
 */
const wrong = (name, text, replacement, file?) => ({ name, text, replacement, file });

export const WRONG_ANSWERS = {
  1: [
    wrong("the answer is fixed", "String(input.text).toUpperCase()", '"HELLO"'),
    wrong("the text comes back unchanged", ".toUpperCase()", ""),
  ],
  2: [
    wrong("the tool is not awaited", "await tool.run(", "tool.run("),
    wrong("a returned failure is a success", "if (result instanceof Error) throw result;", ""),
    wrong("every Error is a failure", "error instanceof ToolFailure", "error instanceof Error"),
  ],
  3: [
    wrong(
      "falsy values are skipped",
      "if (Object.hasOwn(value, name))",
      "if (Object.hasOwn(value, name) && value[name])",
    ),
    wrong(
      "a falsy value is missing",
      "if (!Object.hasOwn(value, name))",
      "if (!Object.hasOwn(value, name) || value[name] === 0)",
    ),
    wrong("inherited names count", "!Object.hasOwn(value, name)", "!(name in value)"),
    wrong(
      "only the first missing name is reported",
      'report(enter(visit, name), "required"',
      'return report(enter(visit, name), "required"',
    ),
  ],
  4: [
    wrong("half a swap", " && a[i - 2] === b[j - 1]", ""),
    wrong("the other half of a swap", "a[i - 1] === b[j - 2] && ", ""),
    wrong("no swap", "replace, swap)", "replace)"),
  ],
  5: [
    wrong("a link that throws is skipped", "} catch (error) {", "} catch (error) { continue;"),
    wrong("an allow waives every ask", "link.waivable && ", ""),
    wrong("an allow waives a deny", '(answer.verdict === "ask" && isWaived)', "isWaived"),
    wrong("the caller's list is changed", "[...earlier]", "earlier"),
    wrong(
      "only an allow just before the link waives",
      'verdicts.some(({ verdict }) => verdict === "allow")',
      'verdicts.at(-1)?.verdict === "allow"',
    ),
    wrong(
      "a verdict loses its notes",
      "verdicts.push({ step: link.name, ...answer })",
      "verdicts.push({ step: link.name, verdict: answer.verdict, reason: answer.reason })",
    ),
  ],
  6: [
    wrong(
      "a call that still waits counts as approved",
      "if (!approval) return false;",
      'if (!approval) return lifeOf(call)?.stage === "waiting";',
    ),
    wrong("an approval at time 0 does not count", "if (!approval)", "if (!approval?.at)"),
    wrong(
      "an approval holds for any input",
      "canonical(approval.question.input) === canonical(call.input)",
      "true",
    ),
    wrong("changed arguments may be rewritten", " && !call.repairs.includes(REWRITTEN)", ""),
    wrong(
      "a no is asked about again",
      "rejectionOf(call) ?? (await next(call))",
      "await next(call)",
    ),
    wrong(
      "the order of keys matters",
      "canonical(approval.question.input) === canonical(call.input)",
      "JSON.stringify(approval.question.input) === JSON.stringify(call.input)",
    ),
  ],
  7: [
    wrong(
      "a symlink's target is tidied before it is resolved",
      '...target.split("/")',
      '...join(target).split("/")',
    ),
    wrong(
      "the path is tidied first",
      'pending = path.split("/")',
      'pending = join(path).split("/")',
    ),
    wrong(
      "an absolute target is read as relative",
      'if (target.startsWith("/")) current = "/";',
      "",
    ),
    wrong("an absolute path is read as relative", 'path.startsWith("/") ? "/" : from', "from"),
  ],
  8: [
    wrong(
      "any tool is retried",
      "tool.idempotent ? (tool.retries ?? DEFAULT_RETRIES) : 0",
      "tool.retries ?? DEFAULT_RETRIES",
    ),
    wrong("0 retries means the default", "tool.retries ??", "tool.retries ||"),
    wrong("a refused retry hides the first attempt", "if (saysNotRun(again)) break;", ""),
    wrong("the wait ignores the signal", "waitMs, signal)", "waitMs)"),
  ],
  9: [
    wrong("the count of failures is fixed", "this.#limits.failures", "3"),
    wrong("the count of successes is fixed", "this.#limits.successes", "3"),
    wrong(
      '"neither" resets the failures',
      'health === "success") state.failures',
      'health !== "failure") state.failures',
    ),
    wrong(
      '"neither" resets the successes',
      "state.probing = false;",
      'state.probing = false; if (health === "neither") state.successes = 0;',
    ),
    wrong("the cooldown lasts a moment too long", "now() >= this", "now() > this"),
    wrong("one failure too many is needed", "failures >= this", "failures > this"),
  ],
  10: [
    wrong(
      "no signal to tools",
      "? await actOnTurn(run)",
      "? await actOnTurn({ ...run, signal: undefined })",
    ),
    wrong(
      "no signal to tools after an approval",
      "let ending = await actOnTurn(run)",
      "let ending = await actOnTurn({ ...run, signal: undefined })",
    ),
    wrong("the turn that waited is skipped", "let ending = await actOnTurn(run)", "let ending"),
    wrong("a deadline is never cancelled", ".finally(cancel)", "", "src/session/activity.ts"),
    wrong(
      "an interrupt is reported as the model's error",
      "interruption(signal) ?? failure",
      "failure",
    ),
  ],
  11: [
    wrong("a CRLF that is cut is two lines", 'chunk.endsWith("\\r")', "false"),
    wrong("a value is trimmed", '.replace(/^ /, "")', ".trim()"),
    wrong("an event's name outlasts it", '      this.#event = "";\n', ""),
  ],
  12: [
    wrong("a result is parted from its call", 'if (message.role === "results") continue;', ""),
    wrong("the last group may be dropped", " && start < messages.length", ""),
    wrong("an exact fit does not fit", "size > tokens &&", "size >= tokens &&"),
    wrong(
      "only a model's turn is a place to begin",
      'message.role === "results") continue',
      'message.role !== "assistant") continue',
    ),
  ],
  13: [
    wrong("no flush for L3", "  try {", '  if (risk === "L3") return next(call);\n  try {'),
    wrong(
      "the flush is not awaited",
      "await session.flush(signal)",
      "session.flush(signal).catch(() => {})",
    ),
    wrong("a call may start twice", "if (start &&", "if (false &&"),
    wrong("no read waits for the disk", " && (idempotent || !mayComeBack)", ""),
  ],
  14: [
    wrong("= for +=", "refunded += amount", "refunded = amount"),
    wrong(
      "the balance is told before the owner is checked",
      "unlessTheirs(orders, order, principal) ?? tooMuch",
      "tooMuch ?? unlessTheirs(orders, order, principal)",
    ),
    wrong("a refund is declared idempotent", 'risk: "L3",', 'risk: "L3", idempotent: true,'),
    wrong("two refunds may run at once", "maxConcurrent: 1,", ""),
  ],
  15: [
    wrong("any truthy hint is believed", "if (readOnlyHint === true)", "if (readOnlyHint)"),
    wrong(
      "a missing hint is the better answer",
      "destructiveHint === false && openWorldHint === false",
      "!destructiveHint && !openWorldHint",
    ),
    wrong("the structured value is always added", " || isRepeated", ""),
  ],
  16: [
    wrong(
      "the first verdict wins",
      "strictest(before.map(verdictIn))",
      "before.map(verdictIn).find(Boolean)",
    ),
    wrong("two equal rewrites deny", "new Set(rewrites.map(canonical)).size", "rewrites.length"),
    wrong("PostToolUse fires for a call that waits", ' || outcome.status === "waiting"', ""),
    wrong(
      "PostToolUse gets the input from before the rewrite",
      'fire("PostToolUse", passed',
      'fire("PostToolUse", call',
    ),
    wrong("the replies from before the call are dropped", "[...before, ...after]", "after"),
  ],
  17: [
    wrong("the role is left out", "{ parent, role }", "{ parent }"),
    wrong("the depth is not recorded", "depths.set(name, depth);", ""),
    wrong("any ending is an answer", 'if (reason === "done") return text;', "return text;"),
    wrong("the sub-agent gets no signal", "child.run(task, { signal })", "child.run(task)"),
  ],
  18: [
    wrong("a MUST rule has no extra weight", "score * 2", "score"),
    wrong(
      "the floor comes from the plain scores",
      "(weighted[0]?.score ?? 0)",
      "Math.max(0, ...matches.map(({ score }) => score))",
    ),
    wrong("a score at the floor is dropped", "score >= floor", "score > floor"),
  ],
  19: [
    wrong("the gain is padded", "(won - lost) / trials.length", "centre"),
    wrong("a draw is worse", "lost > won", "lost >= won"),
    wrong("the interval may pass -1", "Math.max(centre - margin, -1)", "centre - margin"),
  ],
  20: [
    wrong(
      "one known destination is enough",
      "strangers.length === 0)",
      "strangers.length < destinations.length)",
    ),
    wrong("a call with no destination passes", "destinations.length > 0 && ", ""),
    wrong(
      "a known destination is an allow",
      "strangers.length === 0) return undefined",
      'strangers.length === 0) return { verdict: "allow", reason: "known" }',
    ),
    wrong("it asks before anything was read", "source === undefined || ", ""),
    wrong(
      "only the first set's destinations count",
      "sets.flatMap((set) => set.destinations ?? [])",
      "sets[0]?.destinations ?? []",
    ),
    wrong(
      "only the last set's destinations count",
      "sets.flatMap((set) => set.destinations ?? [])",
      "sets.at(-1)?.destinations ?? []",
    ),
    wrong("the rules of every role count", "rulesOf(kernel, under)", "rulesOf(kernel)"),
    wrong(
      "only the first set's untrusted tools count",
      "untrustedSource(kernel, session, sets,",
      "untrustedSource(kernel, session, sets.slice(0, 1),",
    ),
    wrong("the reason names only one stranger", "list(strangers)", "list(strangers.slice(0, 1))"),
  ],
  21: [
    wrong("a confined command is asked about", " || sandbox.confined", ""),
    wrong(
      "the start of the line is enough",
      "isPreApproved(call, (sandbox.unconfined ?? []).map(parseCommandPattern))",
      "sandbox.unconfined?.some((each) => call.input.command.startsWith(each.slice(0, -1)))",
    ),
    wrong(
      "leaving is left to the mode",
      '{ verdict: "ask", reason: "the command would run outside the sandbox" }',
      "undefined",
    ),
    wrong("a sandbox that is off throws", "!sandbox || ", ""),
  ],
};
