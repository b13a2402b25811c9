/**
 * Plausible wrong answers to part one, by the rule that each breaks. Each is one change to the
 * solution as it stands at that rule's stage. In `wrong`, "$&" stands for the text that it replaces.
 */
type Slip = [mistake: string, right: string, wrong: string];

const RESPOND = "console.log(await respond(line, lineNumber))";
const IS_OBJECT = "value instanceof Object && !Array.isArray(value)";
const IS_CALL = "tools.has(line) || /^\\w+\\s*\\{/.test(line)";
const NO_CALL = "!reply.tool_calls?.length";
const RUN_CALLS = "    for (const { id, function: proposed } of reply.tool_calls) {";
const STARTED = '  emit({ type: "call_started", callId: call.id, tool: tool.name });\n';
const RUN = "  const outcome = await runTool(tool, input);\n";
const VALIDATE = "  const problems = validate(input, tool.inputSchema);\n";
const APPROVED = '(await readLine()) === "/approve"';
const OPEN = "this.#openUntil = Date.now() + COOLDOWN_MS";
const FILE = "encodeURIComponent(name)";

export const WRONG: Record<string, Slip[]> = {
  "1.1": [
    ["lines run at once", RESPOND, "void respond(line, lineNumber).then(console.log)"],
    ["a blank line is a call", 'if (line !== "") ', ""],
    ["a blank line ends the program", 'line === "exit"', '!line || line === "exit"'],
  ],
  "1.2": [
    ["the line is split at every space", "line.slice(name.length).trim()", 'line.split(" ")[1]'],
    ["a name alone is refused", 'text || "{}"', "text"],
  ],
  "1.3": [["echo returns all its arguments", "({ text }) => text", "(input) => input"]],
  "1.4": [
    ["only the first tool is added", "of loaded.default)", "of loaded.default.slice(0, 1))"],
    ["--tools must come first", 'flag("tools")', "process.argv[3]"],
    ["--tools is required", "  if (!file) return;\n", ""],
  ],
  "1.5": [
    ["a tool's promise is not awaited", "await tool.run(input)", "tool.run(input)"],
    ["a result is printed with String", "JSON.stringify(result ?? null)", "String(result)"],
  ],
  "1.6": [
    ["an empty list counts as an object", "!Array.isArray(value)", "!(0 in value)"],
    ["bad JSON becomes no arguments", "catch {\n    return undefined;", "catch {\n    return {};"],
    [
      "echo null ends the program",
      "  const input = parseInput(call.arguments);\n",
      '$&  if (call.arguments === "null") Object.keys(JSON.parse(call.arguments));\n',
    ],
    ["a list counts as an object", IS_OBJECT, "value instanceof Object"],
    ["bad JSON gets no message", "refused(`The arguments", 'refused("" && `The arguments'],
    ["the unknown tool is not named", '"tool", call.name,', '"tool", "",'],
    ["the error is not printed", "broke. ${", 'broke. ${"" && '],
  ],
  "1.7": [
    ["the input is left open", "  process.stdin.destroy();\n", ""],
    ["any line that begins with exit ends it", 'line === "exit"', 'line.startsWith("exit")'],
    ["the exit code is 1", "process.stdin.destroy()", "process.exit(1)"],
  ],
  "2.1": [
    ["a name alone is a prompt", "tools.has(line) || ", ""],
    ["a misspelt call is a prompt", IS_CALL, 'tools.has(line.split(" ")[0])'],
    [
      "a line that begins with a tool is a call",
      "tools.has(line)",
      'tools.has(line.split(" ")[0])',
    ],
    ["any brace makes a call", IS_CALL, 'tools.has(line) || line.includes("{")'],
    ["any single word is a call", "tools.has(line)", '!line.includes(" ")'],
    ["there are prompts without a model", 'flag("model") !== undefined && ', ""],
  ],
  "2.2": [
    ["the schema is sent under its own name", "parameters: inputSchema", "inputSchema"],
    ["the model's name keeps its first part", '?.replace(/^\\w+\\//, "")', ""],
    ["the header is missing", '    headers: { "content-type": "application/json" },\n', ""],
    ["the descriptions are missing", "{ name, description, parameters", "{ name, parameters"],
    ["echo is not offered", "[...tools.values()].map", "[...tools.values()].slice(1).map"],
  ],
  "2.3": [
    ["the model's own message is not kept", "    remember(reply);\n", ""],
    ["its text is dropped", "remember(reply)", "remember({ ...reply, content: null })"],
    ["text ends the loop", NO_CALL, "reply.content"],
    ["the calls run last to first", "of reply.tool_calls)", "of reply.tool_calls.toReversed())"],
    [
      "a turn's calls run at once",
      `${RUN_CALLS}\n      const { output } = await perform({ id, ...proposed });`,
      "for (const [id, pending] of reply.tool_calls.map(({ id, function: f }) => [id, perform({ id, ...f })])) { const { output } = await pending;",
    ],
  ],
  "2.4": [
    [
      "only the first call gets a result",
      "of reply.tool_calls)",
      "of reply.tool_calls.slice(0, 1))",
    ],
    ["no value gives no result", "result ?? null", "result"],
    [
      "a failure's result is empty",
      "const { output } = await perform({ id, ...proposed });",
      'const outcome = await perform({ id, ...proposed }); const output = outcome.status === "ok" ? outcome.output : "";',
    ],
  ],
  "2.5": [
    ["each prompt starts afresh", '  remember({ role: "user"', "  conversation.length = 0;\n$&"],
    ["the answer is not printed", 'reply.content ?? ""', '""'],
    ["the answer is not kept", "remember(reply)", "if (reply.tool_calls) remember(reply)"],
    ["an empty list counts as calls", NO_CALL, "!reply.tool_calls"],
  ],
  "2.6": [
    ["one turn too many", "let turn = 1", "let turn = 0"],
    [
      "the count is not reset",
      "let turn = 1; turn <= MAX_TURNS; turn++",
      "globalThis.turn ??= 1; turn <= MAX_TURNS; turn++",
    ],
    ["there is no default", "?? 50", "?? Infinity"],
    ["the last turn's calls get no result", RUN_CALLS, "if (turn === MAX_TURNS) break;\n$&"],
  ],
  "3.1": [
    ["a falsy value counts as missing", "!Object.hasOwn(input, name)", "!input[name]"],
    ["only the first name is required", "required.filter", "required.slice(0, 1).filter"],
    ["a schema must have the list", "required = []", "required"],
  ],
  "3.2": [
    ["an unknown argument is ignored", '[noSuch("argument", name, [...known.keys()])]', "[]"],
    [
      "an inherited name is known",
      "    const schema = known.get(name);",
      "if (name in {}) return [];\n$&",
    ],
  ],
  "3.3": [
    ["any number is an integer", "Number.isInteger(value)", 'typeof value === "number"'],
    ["only integers are checked", "!TYPES[type]?.(value)", 'type === "integer" && $&'],
    ["strings are not checked", 'typeof value === "string"', "true"],
    ["booleans are not checked", 'typeof value === "boolean"', "true"],
    ["a number must be whole", 'typeof value === "number"', "Number.isInteger(value)"],
    ["text counts as a number", 'typeof value === "number"', "!Number.isNaN(Number(value))"],
    ["a falsy value is not checked", "!TYPES[type]?.(value)", "value && $&"],
  ],
  "3.4": [
    ["a minimum of 0 is skipped", "minimum !== undefined &&", "minimum &&"],
    ["the minimum itself is refused", "< minimum", "<= minimum"],
    ["only integers have a minimum", "minimum !== undefined &&", 'type === "integer" && $&'],
  ],
  "3.5": [
    ["the message names nothing", 'problems.join(" ")', '"Bad arguments."'],
    ["a wrong type is not named", "return validateValue(name,", 'return validateValue("it",'],
    ["the model's calls are trusted", "problems.length > 0", 'call.id.startsWith("line") && $&'],
    ["echo is not checked", "problems.length > 0", "tool !== echo && $&"],
  ],
  "4.1": [
    ["two edits are too far", "MOST_EDITS = 2", "MOST_EDITS = 1"],
    ["only the first name is compared", "distance(name, a) - distance(name, b)", "0"],
    [
      "the first near name wins",
      "known.toSorted((a, b) => distance(name, a) - distance(name, b))",
      "known.filter((each) => distance(name, each) <= 2)",
    ],
    ["a replacement costs two", "? 0 : 1", "? 0 : 2"],
    [
      "the guess is run",
      "tools.get(call.name);",
      "[...tools.values()].find(({ name }) => distance(name, call.name) <= 2);",
    ],
  ],
  "4.2": [["only tools get a suggestion", "  text += suggestion", '  if (kind === "tool")$&']],
  "4.3": [
    ["the nearest name is offered however far", "MOST_EDITS = 2", "MOST_EDITS = 99"],
    ["three edits are near", "MOST_EDITS = 2", "MOST_EDITS = 3"],
    ["any argument is near", "<= MOST_EDITS", '<= (known.includes("echo") ? 2 : 99)'],
  ],
  "5.1": [
    ["every typed call has one id", "respond(line, lineNumber))", "respond(line, 1))"],
    ["typed calls take the model's ids", "`line_", "`call_"],
    ["the model's id is not used", "perform({ id,", "perform({ id: String(Math.random()),"],
    ["the last event has no tool", "tool: call.name, ...outcome", "...outcome"],
  ],
  "5.2": [
    ["a refusal is an error", 'return { status: "refused"', 'return { status: "error"'],
    ["a tool that throws is ok", 'return { status: "error"', 'return { status: "ok"'],
    [
      "the status is guessed from the text",
      'return { status: "ok"',
      'return { status: /Error/.test(output) ? "error" : "ok"',
    ],
  ],
  "5.3": [
    ["the model's calls have no events", "await perform({ id,", "await govern({ id,"],
    [
      "a refused call never finishes",
      '  emit({ type: "call_finished"',
      '  if (outcome.status !== "refused")$&',
    ],
    ["the start is emitted after the tool", STARTED + RUN, RUN + STARTED],
    [
      "an invalid call starts",
      "  if (problems.length > 0) return",
      `if (problems.length > 0) ${STARTED}$&`,
    ],
  ],
  "5.4": [["events are always printed", 'process.argv.includes("--json")', "true"]],
  "6.1": [
    ["a tool with no risk is trusted", '{ risk = "L3" }', '{ risk = "L1" }'],
    ["L2 is asked about", 'risk === "L3" ?', 'risk !== "L1" ?'],
    ["echo has no risk", '  risk: "L1",\n', ""],
  ],
  "6.2": [
    ["a policy that throws is skipped", '"deny", reason: `a check', '"allow", reason: `a check'],
    ["a policy that throws asks", '"deny", reason: `a check', '"ask", reason: `a check'],
    [
      "an L1 tool's policy is skipped",
      "=> tool.policy?.(input)",
      '=> tool.risk === "L1" ? undefined : tool.policy?.(input)',
    ],
  ],
  "6.3": [
    ["the reason is not given", "return denial;", 'return { ...denial, reason: "no" };'],
    [
      "a denial asks first",
      "if (denial) return denial;",
      "if (denial) return readLine().then(() => denial);",
    ],
  ],
  "6.4": [
    ["the end of the input approves", APPROVED, '["/approve", "exit"].includes(await readLine())'],
    [
      "any answer but /reject approves",
      APPROVED,
      '!["/reject", "exit"].includes(await readLine())',
    ],
    [
      "a line that begins with /approve approves",
      APPROVED,
      '(await readLine()).startsWith("/approve")',
    ],
    ["an approval lasts", APPROVED, "(tool.approved ||= $&)"],
    ["the arguments are not shown", "JSON.stringify(input)", '""'],
  ],
  "6.5": [
    [
      "/approve repeats the last call",
      "  if (isPrompt(line))",
      'if (line === "/approve" && globalThis.last) await runTool(tools.get("refund"), parseInput(last.arguments));\nif (line.startsWith("refund")) globalThis.last = parseLine(line, "");\n$&',
    ],
  ],
  "6.6": [
    ["a question outranks a denial", "if (denial)", 'if (denial && tool.risk !== "L3")'],
    [
      "a policy's allow beats the risk's ask",
      "if (!question)",
      'if (!question || answers[1]?.verdict === "allow")',
    ],
  ],
  "6.7": [
    [
      "the question comes before the validator",
      VALIDATE,
      "$&if (problems.length > 0) await permit(tool, input);\n",
    ],
    ["a denied call starts", '  if (permission.verdict !== "allow")', `$& ${STARTED}$&`],
  ],
  "7.1": [
    ["all tools share a breaker", "breakerOf(tool.name)", 'breakerOf("all")'],
    [
      "each set of arguments has a breaker",
      "breakerOf(tool.name)",
      "breakerOf(tool.name + call.arguments)",
    ],
    ["it opens at two errors", "ERRORS_TO_OPEN = 3", "ERRORS_TO_OPEN = 2"],
    ["it opens at four errors", ">= ERRORS_TO_OPEN", "> ERRORS_TO_OPEN"],
  ],
  "7.2": [
    ["a success does not reset the count", '"ok" ? 0 :', '"ok" ? this.#errors :'],
    ["a success takes one off the count", '"ok" ? 0 :', '"ok" ? Math.max(0, this.#errors - 1) :'],
    [
      "a refused call resets the count",
      VALIDATE,
      "$&if (problems.length > 0) breakers.delete(tool.name);\n",
    ],
    [
      "a rejected call counts",
      '  if (permission.verdict !== "allow")',
      '$& breakerOf(tool.name).record(refused(""));\n$&',
    ],
    [
      "a refused call makes the cooldown longer",
      "  if (breaker.isOpen)",
      '$& breaker.record(refused(""));\n$&',
    ],
  ],
  "7.3": [
    ["the breaker never closes", "Date.now() + COOLDOWN_MS", "Infinity"],
    ["the cooldown is 50 seconds", "60_000", "50_000"],
    [
      "the refusal is an error",
      "  if (breaker.isOpen)",
      '$& return { status: "error", output: "" };\n$&',
    ],
  ],
  "7.4": [
    [
      "a probe gets three tries",
      OPEN,
      "[this.#errors, this.#openUntil] = [0, Date.now() + COOLDOWN_MS]",
    ],
    ["the second cooldown is longer", OPEN, "$& * (this.#errors - 2)"],
    ["it opens only once", ">= ERRORS_TO_OPEN", "$& && this.#openUntil === 0"],
  ],
  "8.1": [
    [
      "the journal is written at exit",
      "(event) => appendFileSync(file, `",
      '(event) => process.on("exit", () => appendFileSync(file, JSON.stringify(event) + "\\n")) ?? (file, `',
    ],
    ["the journal is in the home folder", FILE, 'process.env.HOME + "/" + name'],
  ],
  "8.2": [
    ["all sessions share a file", FILE, '"journal"'],
    ["a start with no name is stored", 'flag("session")', '$& ?? "default"'],
    ["each start empties the journal", "truncateSync(file, end)", "truncateSync(file, 0)"],
    [
      "the answers are not restored",
      'event.type === "message_added")',
      'event.type === "message_added" && (event.message.role !== "assistant" || event.message.tool_calls))',
    ],
  ],
  "8.3": [
    ["an open call is left open", "  recover(past);\n", ""],
    [
      "a recovered result is not stored",
      'remember({ role: "tool", tool_call_id: id, content: resultAfter',
      'conversation.push({ role: "tool", tool_call_id: id, content: resultAfter',
    ],
    [
      "a call that had not started is run",
      "    const last = past.findLast",
      "if (!past.some((event) => event.callId === id)) void govern({ id, ...reply.tool_calls.find((call) => call.id === id).function });\n$&",
    ],
  ],
  "8.4": [
    [
      "a journal that stays open forgets a finished call's result",
      "  recover(past);\n}",
      `const descriptor = fs.openSync(file, "a");
      listeners.pop();
      listeners.push((event) => fs.writeSync(descriptor, JSON.stringify(event) + "\\n"));
      recover(past.filter(({ type }) => type !== "call_finished"));
      }
      import * as fs from "node:fs";`,
    ],
    [
      "the start is not stored",
      "(event) => append",
      '(event) => event.type !== "call_started" && append',
    ],
    ["every open call may have run", 'last?.type !== "call_started"', "false"],
    ["a proposed call may have run", 'last?.type !== "call_started"', "!last"],
    [
      "a stored result is not used",
      '  if (last?.type === "call_finished") return last.output;\n',
      "",
    ],
  ],
};
