/**
 * A whole harness in one file. A model proposes tool calls, and this program decides which of them
 * run. The parts come first. The functions that join them are at the end, from `perform` on.
 */
import { appendFileSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

type Input = Record<string, unknown>;

interface Tool {
  name: string;
  description: string;
  inputSchema: Schema;
  risk?: "L1" | "L2" | "L3";
  policy?(input: Input): Answer | undefined;
  run(input: Input): unknown;
}

interface Schema {
  type: string;
  properties?: Record<string, Schema>;
  required?: string[];
  minimum?: number;
}

/** A call as it was proposed. The tool may not exist, and the arguments may not be JSON. */
interface Call {
  id: string;
  name: string;
  arguments: string;
}

/** How a call ended. "refused" means that the tool did not run. */
interface Outcome {
  status: "ok" | "error" | "refused";
  output: string;
}

const echo: Tool = {
  name: "echo",
  description: "Returns the text that it is given.",
  inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  risk: "L1",
  run: ({ text }) => text,
};

const tools = new Map([[echo.name, echo]]);
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

function flag(name: string): string | undefined {
  const index = process.argv.indexOf(`--${name}`);
  return index < 0 ? undefined : process.argv[index + 1];
}

async function loadTools(file: string | undefined): Promise<void> {
  if (!file) return;
  const loaded: { default: Tool[] } = await import(pathToFileURL(file).href);
  for (const tool of loaded.default) tools.set(tool.name, tool);
}

/** The end of the input counts as "exit". */
async function readLine(): Promise<string> {
  process.stdout.write("> ");
  const { done, value } = await lines.next();
  return done ? "exit" : value.trim();
}

function parseLine(line: string, id: string): Call {
  const [name = ""] = line.split(/[\s{]/);
  return { id, name, arguments: line.slice(name.length).trim() };
}

function parseInput(text: string): Input | undefined {
  try {
    const value = JSON.parse(text || "{}");
    return value instanceof Object && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Never throws: a tool that breaks must not end the program. */
async function runTool(tool: Tool, input: Input): Promise<Outcome> {
  try {
    const result = await tool.run(input);
    const output = typeof result === "string" ? result : JSON.stringify(result ?? null);
    return { status: "ok", output };
  } catch (error) {
    return { status: "error", output: `${tool.name} broke. ${error}` };
  }
}

function refused(output: string): Outcome {
  return { status: "refused", output };
}

function noSuch(kind: string, name: string, known: string[]): string {
  let text = `There is no ${kind} "${name}".`;
  text += suggestion(name, known);
  return `${text} Choose from: ${known.join(", ")}.`;
}

/** One entry of the conversation, in the Chat Completions format. */
interface Message {
  role: "user" | "assistant" | "tool";
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

/** Enough for a real task, and a bound on what a confused model can spend. */
const MAX_TURNS = Number(flag("max-turns") ?? 50);

const conversation: Message[] = [];

function isPrompt(line: string): boolean {
  const isCall = tools.has(line) || /^\w+\s*\{/.test(line);
  return flag("model") !== undefined && !isCall;
}

/** Asks the model and runs its calls, until it answers with no call. */
async function runLoop(prompt: string): Promise<string> {
  remember({ role: "user", content: prompt });
  for (let turn = 1; turn <= MAX_TURNS; turn++) {
    const reply = await askModel();
    remember(reply);
    if (!reply.tool_calls?.length) return reply.content ?? "";
    for (const { id, function: proposed } of reply.tool_calls) {
      const { output } = await perform({ id, ...proposed });
      remember({ role: "tool", tool_call_id: id, content: output });
    }
  }
  return `Stopped after ${MAX_TURNS} turns. --max-turns sets the limit.`;
}

async function askModel(): Promise<Message> {
  const request = {
    model: flag("model")?.replace(/^\w+\//, ""),
    messages: conversation,
    tools: [...tools.values()].map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    })),
  };
  const response = await fetch(`${flag("base-url")}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
  const body = await response.text();
  if (!response.ok) throw new Error(`The model's server answered ${response.status}: ${body}`);
  return JSON.parse(body).choices[0].message;
}

function remember(message: Message): void {
  conversation.push(message);
  emit({ type: "message_added", message });
}

const TYPES: Record<string, (value: unknown) => boolean> = {
  string: (value) => typeof value === "string",
  number: (value) => typeof value === "number",
  integer: (value) => Number.isInteger(value),
  boolean: (value) => typeof value === "boolean",
};

/** Returns every problem, so that the model can mend them all in one turn. */
function validate(input: Input, { properties = {}, required = [] }: Schema): string[] {
  const known = new Map(Object.entries(properties));
  const missing = required.filter((name) => !Object.hasOwn(input, name));
  const wrong = Object.entries(input).flatMap(([name, value]) => {
    const schema = known.get(name);
    if (!schema) return [noSuch("argument", name, [...known.keys()])];
    return validateValue(name, value, schema);
  });
  return [...wrong, ...missing.map((name) => `"${name}" is required.`)];
}

function validateValue(name: string, value: unknown, { type, minimum }: Schema): string[] {
  if (!TYPES[type]?.(value)) return [`"${name}" must be of type ${type}.`];
  if (minimum !== undefined && Number(value) < minimum) {
    return [`"${name}" must be at least ${minimum}.`];
  }
  return [];
}

/** A name that needs more edits than this is another word, and not a slip. */
const MOST_EDITS = 2;

function suggestion(name: string, known: string[]): string {
  const [nearest] = known.toSorted((a, b) => distance(name, a) - distance(name, b));
  return nearest && distance(name, nearest) <= MOST_EDITS ? ` Did you mean "${nearest}"?` : "";
}

/** The fewest letters to insert, delete or replace to turn `from` into `to`. */
function distance(from: string, to: string): number {
  // row[n] is the distance from the letters read so far to the first n letters of `to`.
  let row = Array.from({ length: to.length + 1 }, (_, n) => n);
  for (const letter of from) {
    const above = row;
    row = [];
    for (const [n, edits] of above.entries()) {
      const inserted = (row[n - 1] ?? Infinity) + 1;
      const replaced = (above[n - 1] ?? Infinity) + (letter === to[n - 1] ? 0 : 1);
      row.push(Math.min(edits + 1, inserted, replaced));
    }
  }
  return row[to.length] ?? 0;
}

type Event =
  | { type: "message_added"; message: Message }
  | { type: "call_proposed"; callId: string; tool: string; arguments: string }
  | { type: "call_started"; callId: string; tool: string }
  | ({ type: "call_finished"; callId: string; tool: string } & Outcome);

const listeners: ((event: Event) => void)[] = [];

function emit(event: Event): void {
  for (const listener of listeners) listener(event);
}

function printEvent(event: Event): void {
  console.log(JSON.stringify(event));
}

/** What one link of the permission chain says about a call. */
interface Answer {
  verdict: "allow" | "ask" | "deny";
  reason: string;
}

/** Returns `undefined` if it has no opinion. */
type Link = (tool: Tool, input: Input) => Answer | undefined;

const riskLink: Link = ({ risk = "L3" }) => ({
  verdict: risk === "L3" ? "ask" : "allow",
  reason: `its risk is ${risk}`,
});

const policyLink: Link = (tool, input) => tool.policy?.(input);

const CHAIN = [riskLink, policyLink];

/** The strictest verdict wins, so the order of the links does not matter. */
async function permit(tool: Tool, input: Input): Promise<Answer> {
  const answers = CHAIN.map((link) => consult(link, tool, input));
  const denial = answers.find((answer) => answer?.verdict === "deny");
  if (denial) return denial;
  const question = answers.find((answer) => answer?.verdict === "ask");
  if (!question) return { verdict: "allow", reason: "no link objects" };

  console.log(`${tool.name} ${JSON.stringify(input)} needs approval: ${question.reason}.`);
  console.log("Type /approve or /reject.");
  if ((await readLine()) === "/approve") return { verdict: "allow", reason: "the user approved" };
  return { verdict: "deny", reason: "the user did not approve" };
}

/** A link that throws has checked nothing, so its verdict is "deny". */
function consult(link: Link, tool: Tool, input: Input): Answer | undefined {
  try {
    return link(tool, input);
  } catch (error) {
    return { verdict: "deny", reason: `a check broke (${error})` };
  }
}

/** One error can be bad luck. Three in a row mean that the service is down. */
const ERRORS_TO_OPEN = 3;
/** Long enough for a service to restart. */
const COOLDOWN_MS = 60_000;

class Breaker {
  #errors = 0;
  #openUntil = 0;

  get isOpen(): boolean {
    return Date.now() < this.#openUntil;
  }

  /** Only a success resets the count. So one error after the cooldown opens the breaker again. */
  record({ status }: Outcome): void {
    this.#errors = status === "ok" ? 0 : this.#errors + 1;
    if (this.#errors >= ERRORS_TO_OPEN) this.#openUntil = Date.now() + COOLDOWN_MS;
  }
}

const breakers = new Map<string, Breaker>();

function breakerOf(name: string): Breaker {
  const breaker = breakers.get(name) ?? new Breaker();
  breakers.set(name, breaker);
  return breaker;
}

/** Rebuilds the conversation from the session's journal, and stores every new event there. */
function openSession(name: string | undefined): void {
  if (!name) return;
  const file = `${encodeURIComponent(name)}.jsonl`;
  const past = readJournal(file);
  for (const event of past) {
    if (event.type === "message_added") conversation.push(event.message);
  }
  // The write is flushed before `emit` returns, so "call_started" is on disk before the tool runs.
  listeners.push((event) => appendFileSync(file, `${JSON.stringify(event)}\n`, { flush: true }));
  recover(past);
}

function readJournal(file: string): Event[] {
  if (!existsSync(file)) return [];
  const bytes = readFileSync(file);
  // A crash can leave half a line at the end. The next event must not be joined to it.
  const end = bytes.lastIndexOf("\n") + 1;
  truncateSync(file, end);
  const stored = bytes.toString("utf8", 0, end).split("\n").slice(0, -1);
  return stored.map((line) => JSON.parse(line));
}

/** Gives a result to each call that a crash left without one. It runs nothing. */
function recover(past: Event[]): void {
  const lastTurn = conversation.findLastIndex(({ role }) => role === "assistant");
  const [reply, ...results] = conversation.slice(lastTurn);
  for (const { id } of reply?.tool_calls ?? []) {
    if (results.some((result) => result.tool_call_id === id)) continue;
    const last = past.findLast((event) => "callId" in event && event.callId === id);
    remember({ role: "tool", tool_call_id: id, content: resultAfter(last) });
  }
}

function resultAfter(last: Event | undefined): string {
  if (last?.type === "call_finished") return last.output;
  if (last?.type !== "call_started") return "The call did not run, because the process ended.";
  return "The process ended during the call. It may have taken effect. Check before you try again.";
}

/** Every call comes through here, whether a person typed it or a model proposed it. */
async function perform(call: Call): Promise<Outcome> {
  emit({ type: "call_proposed", callId: call.id, tool: call.name, arguments: call.arguments });
  const outcome = await govern(call);
  emit({ type: "call_finished", callId: call.id, tool: call.name, ...outcome });
  return outcome;
}

async function govern(call: Call): Promise<Outcome> {
  const tool = tools.get(call.name);
  if (!tool) return refused(noSuch("tool", call.name, [...tools.keys()]));
  const input = parseInput(call.arguments);
  if (!input) return refused(`The arguments are not a JSON object: ${call.arguments}`);
  const problems = validate(input, tool.inputSchema);
  if (problems.length > 0) return refused(problems.join(" "));
  const permission = await permit(tool, input);
  if (permission.verdict !== "allow") return refused(`Denied: ${permission.reason}.`);
  const breaker = breakerOf(tool.name);
  if (breaker.isOpen) return refused(`${tool.name} keeps breaking. Try again in a minute.`);

  emit({ type: "call_started", callId: call.id, tool: tool.name });
  const outcome = await runTool(tool, input);
  breaker.record(outcome);
  return outcome;
}

async function respond(line: string, lineNumber: number): Promise<string> {
  if (isPrompt(line)) return runLoop(line).catch(String);
  const { output } = await perform(parseLine(line, `line_${lineNumber}`));
  return output;
}

async function main(): Promise<void> {
  await loadTools(flag("tools"));
  if (process.argv.includes("--json")) listeners.push(printEvent);
  openSession(flag("session"));
  for (let lineNumber = 1; ; lineNumber++) {
    const line = await readLine();
    if (line === "exit") break;
    if (line !== "") console.log(await respond(line, lineNumber));
  }
  process.stdin.destroy();
}

await main();
