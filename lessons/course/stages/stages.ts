/** The eight stages and their checks. A check may expect only what its stage's page states. */
import {
  asksModel,
  type Expectation,
  offers,
  prints,
  remembers,
  reports,
  result,
  runs,
  tells,
} from "./expect.ts";
import type { Start } from "./observe.ts";

export interface Check {
  readonly name: string;
  readonly starts: readonly Start[];
  readonly expects: readonly Expectation[];
}

export interface Stage {
  readonly title: string;
  /** The file name of its page. */
  readonly page: string;
  /** The first declaration of its part of the solution. */
  readonly begins: string;
  readonly checks: readonly Check[];
}

const ORDER = 'get_order {"order": 4812}';
const REFUND = 'refund {"order": 4812, "amount": 80}';
const DOWN = 'call_bank {"down": true}';
const UP = 'call_bank {"down": false}';
const NO_STOCK = 'set_stock {"item": "pens", "count": 0}';
const QUESTION = "What is in order 4812?";
const TOOLS = /\b(echo|get_order|set_stock|refund|close_shop|call_bank|skip_time|pay_supplier)\b/g;
const UNSURE = /\b(may|unknown)\b/i;

const stock = (rest: string): string => `set_stock {"item": "pens"${rest}}`;
const skip = (seconds: number): string => `skip_time {"seconds": ${seconds}}`;
const please = (...calls: string[]): string => `Please call ${calls.join(" and ")}`;
const typed = (...lines: string[]): Start => ({ lines });
const prompted = (...lines: string[]): Start => ({ lines, model: true });
const flagged = (flags: string, start: Start): Start => ({ ...start, flags: flags.split(" ") });
const session = (name: string, line: string): Start => flagged(`--session ${name}`, prompted(line));

function check(name: string, starts: Start | Start[], ...expects: Expectation[]): Check {
  return { name, starts: [starts].flat(), expects };
}

function suggests(call: number, name: string, among = TOOLS): Expectation {
  return result(call, `names ${name} before any other`, (text) => text.match(among)?.[0] === name);
}

const skeleton = [
  check("echo prints its text", typed('echo {"text": "say \\"a  b\\""}'), prints('say "a  b"')),
  check(
    "the tools of --tools run, and a result that is not text is printed as JSON",
    typed(ORDER, "", "call_bank"),
    runs(ORDER, "call_bank {}"),
    prints('"headphones"'),
  ),
  check(
    "a bad line or a tool that throws gets a message, and the next line still works",
    typed("launch_rocket {}", "constructor {}", 'call_bank {"down": oops}', DOWN, ORDER),
    runs(DOWN, ORDER),
    prints("launch_rocket"),
    prints("the bank is down"),
  ),
  check("exit ends the program", typed(ORDER, "exit", UP), runs(ORDER)),
];

const loop = [
  check(
    "the model's call runs, its result goes back, and the answer is printed",
    prompted(QUESTION),
    asksModel(2),
    offers("get_order", "order"),
    tells(1, "headphones"),
    prints("I was told"),
  ),
  check(
    "each call of a turn gets a result, even one that goes wrong",
    prompted(please(DOWN, "launch_rocket {}", "get_order {oops}", ORDER)),
    tells(1, "the bank is down"),
    tells(2, "launch_rocket"),
    tells(4, "headphones"),
  ),
  check(
    "the conversation goes on across prompts, and a typed call is not a prompt",
    prompted(QUESTION, UP, "What happened?"),
    runs(ORDER, UP),
    tells(1, "headphones"),
  ),
  check(
    "--max-turns stops a model that never ends",
    flagged("--max-turns 3", prompted("Read every order.")),
    asksModel(3),
  ),
];

const validator = [
  check(
    "a value of the wrong type, or below the minimum, is refused",
    typed(
      ...['"many"', "1.5", "null", "-5"].map((count) => stock(`, "count": ${count}`)),
      'get_order {"order": false}',
      ORDER,
    ),
    runs(ORDER),
  ),
  check("0 is a value, and an optional argument may be left out", typed(NO_STOCK), runs(NO_STOCK)),
  check(
    "the model is told which argument is missing or unknown",
    prompted(please(stock(""), stock(', "count": 3, "dry_run": true'))),
    runs(),
    tells(1, "count"),
    tells(2, "dry_run"),
  ),
];

const suggester = [
  check(
    "a misspelt tool gets the nearest name, and does not run",
    prompted(please('get_ordr {"order": 4812}', "xall_bank {}", "set_stokc {}")),
    runs(),
    suggests(1, "get_order"),
    suggests(2, "call_bank"),
    suggests(3, "set_stock"),
  ),
  check(
    "a misspelt argument gets the nearest name",
    prompted(please(stock(', "count": 3, "coment": "new"'))),
    suggests(1, "comment", /\b(item|count|comment)\b/g),
  ),
  check(
    "a name that is near to none gets no suggestion",
    prompted(please("launch_rocket {}")),
    result(1, "names no tool, or lists each tool once", (text) => {
      const names = text.match(TOOLS) ?? [];
      return names.length !== 1 && new Set(names).size === names.length;
    }),
  ),
];

const RAN = "call_proposed call_started call_finished";
const events = [
  check(
    "a call that runs has three events, and an id of its own",
    flagged("--json", typed(ORDER, ORDER, DOWN)),
    reports(`get_order: ${RAN} (ok)`, `get_order: ${RAN} (ok)`, `call_bank: ${RAN} (error)`),
  ),
  check(
    "a refused call finishes, but never starts",
    flagged("--json", typed("launch_rocket {}", stock(""))),
    reports(
      "launch_rocket: call_proposed call_finished (refused)",
      "set_stock: call_proposed call_finished (refused)",
    ),
  ),
  check(
    "the model's calls have events too",
    flagged("--json", prompted(QUESTION)),
    reports(`get_order: ${RAN} (ok)`),
  ),
];

const permissions = [
  check(
    "an L3 call runs only after /approve, and each call needs its own",
    typed(REFUND, "/reject", REFUND, "/approve", REFUND),
    runs(REFUND),
  ),
  check(
    "a tool with no risk is L3, and a policy can ask about an L2 call",
    typed("close_shop {}", "/reject", stock(', "count": 5000'), "/reject", NO_STOCK),
    runs(NO_STOCK),
  ),
  check(
    "nobody can approve a denied call",
    typed('refund {"order": 4812, "amount": 800}', "/approve"),
    runs(),
    prints("only $80 was paid"),
  ),
  check("a policy that throws denies", typed(REFUND.replace("4812", "9"), "/approve"), runs()),
  check(
    "the model's calls need approval too",
    prompted(please(REFUND), "/reject", please(REFUND), "/approve"),
    runs(REFUND),
    tells(2, "Refunded"),
  ),
];

const INVALID = 'call_bank {"down": "perhaps"}';
const THRICE = [DOWN, DOWN, DOWN];
const breaker = [
  check(
    "three errors in a row stop that tool, and no other",
    typed(...THRICE, UP, ORDER),
    runs(...THRICE, ORDER),
  ),
  check(
    "a success resets the count, and a refused call is not counted",
    typed(DOWN, DOWN, UP, DOWN, DOWN, INVALID, UP),
    runs(DOWN, DOWN, UP, DOWN, DOWN, UP),
  ),
  check(
    "a refused call does not reset the count",
    typed(DOWN, DOWN, INVALID, DOWN, UP),
    runs(...THRICE),
  ),
  check(
    "the tool runs again after 60 seconds, and not before",
    typed(...THRICE, skip(30), DOWN, skip(31), UP, UP),
    runs(...THRICE, skip(30), skip(31), UP, UP),
  ),
  check(
    "a probe that breaks opens the breaker again",
    typed(...THRICE, skip(61), DOWN, UP),
    runs(...THRICE, skip(61), DOWN),
  ),
];

const CRASH = { ...session("monday", please("pay_supplier {}", NO_STOCK)), dies: true };
const journal = [
  check(
    "a session keeps its conversation, and no call runs twice",
    [session("monday", QUESTION), session("monday", "Hello."), session("monday", "What happened?")],
    tells(1, "headphones"),
    remembers(1),
    runs(ORDER),
  ),
  check(
    "another session starts empty",
    [session("monday", QUESTION), session("tuesday", "What happened?")],
    remembers(0),
  ),
  check(
    "after a kill, the model learns which call may have run, and nothing runs again",
    [CRASH, session("monday", "What happened?")],
    runs("pay_supplier {}"),
    result(1, 'has the word "may" or "unknown"', (text) => UNSURE.test(text)),
    result(2, 'has neither "may" nor "unknown"', (text) => !UNSURE.test(text)),
  ),
];

export const STAGES: readonly Stage[] = [
  { title: "The skeleton", page: "1-skeleton.md", begins: "Input", checks: skeleton },
  { title: "The loop", page: "2-loop.md", begins: "Message", checks: loop },
  { title: "The validator", page: "3-validator.md", begins: "TYPES", checks: validator },
  { title: "The suggester", page: "4-suggester.md", begins: "MOST_EDITS", checks: suggester },
  { title: "Events", page: "5-events.md", begins: "Event", checks: events },
  { title: "Permissions", page: "6-permissions.md", begins: "Answer", checks: permissions },
  { title: "The breaker", page: "7-breaker.md", begins: "ERRORS_TO_OPEN", checks: breaker },
  { title: "The journal", page: "8-journal.md", begins: "openSession", checks: journal },
];
