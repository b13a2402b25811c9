/**
 * Reads JSON as models and people write it. Patching the text with a regular expression would also
 * patch what is inside strings; a reader always knows where it is. So it can forgive exactly those
 * slips that have one meaning, say which it forgave, and give the position of any other.
 */
import { type JsonObject, quote, setOwn } from "../../schema/values.ts";

export type Slip = "trailing comma" | "Python literals" | "comments";

/** Real arguments nest five or ten deep. The limit prevents a stack overflow in later code. */
const MAX_DEPTH = 100;

export class JsonError extends SyntaxError {
  readonly position: number;

  constructor(message: string, position: number) {
    super(message);
    this.position = position;
  }
}

const CUT_OFF = "the text ends before the JSON does";
const WORDS: Readonly<JsonObject> = { true: true, false: false, null: null };
const PYTHON_WORDS: Readonly<JsonObject> = { True: true, False: false, None: null };
const ESCAPES = new Map(Object.entries({ b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" }));

/** Its methods throw `JsonError`. */
export class JsonReader {
  readonly slips = new Set<Slip>();
  /** Told where each key and item begins, for messages that point into a file. */
  onMember?: (path: readonly (string | number)[], position: number) => void;
  readonly #text: string;
  readonly #forgiven: readonly Slip[];
  readonly #path: (string | number)[] = [];
  #at = 0;

  constructor(text: string, forgiven: readonly Slip[]) {
    this.#text = text;
    this.#forgiven = forgiven;
  }

  get position(): number {
    return this.#at;
  }

  /** One value, and nothing after it. */
  whole(): unknown {
    const value = this.value();
    if (this.peek() !== "") this.fail("there is more text after the JSON");
    return value;
  }

  value(): unknown {
    const next = this.peek();
    if (next === "{") return this.#object();
    if (next === "[") return this.#array("]");
    if (next === "(" && this.#forgive("Python literals")) return this.#tuple();
    if (next === '"' || next === "'") return this.#string();
    return /[-\d]/.test(next) ? this.#number() : this.#word();
  }

  /** The next character that matters, or "" at the end. */
  peek(): string {
    this.#take(/\s*/y);
    while (this.#text[this.#at] === "/" && this.#forgive("comments")) {
      if (!this.#take(/\/\/.*\s*|\/\*[\s\S]*?\*\/\s*/y)) this.fail("this comment is not closed");
    }
    return this.#text.charAt(this.#at);
  }

  fail(message: string, position = this.#at): never {
    throw new JsonError(position >= this.#text.length ? CUT_OFF : message, position);
  }

  #object(): JsonObject {
    const object: JsonObject = {};
    this.#members("}", () => {
      const start = this.#at;
      if (!/["']/.test(this.peek())) this.fail("expected a name in double quotes");
      const key = this.#string();
      if (this.peek() !== ":") this.fail('expected ":"');
      this.#at++;
      const value = this.#member(key, start);
      if (Object.hasOwn(object, key) && JSON.stringify(object[key]) !== JSON.stringify(value)) {
        this.fail(`${quote(key)} is given twice, with different values`, start);
      }
      setOwn(object, key, value);
    });
    return object;
  }

  #array(closer: string): unknown[] {
    const items: unknown[] = [];
    this.#members(closer, () => items.push(this.#member(items.length, this.#at)));
    return items;
  }

  /** In Python `(1)` is the number and `(1,)` the list. */
  #tuple(): unknown {
    const start = this.#at;
    const items = this.#array(")");
    const inside = this.#text.slice(start, this.#at - 1);
    const hasComma = inside.trimEnd().endsWith(",");
    return items.length === 1 && !hasComma ? items[0] : items;
  }

  #members(closer: string, readOne: () => void): void {
    if (this.#path.length >= MAX_DEPTH) this.fail(`it nests more than ${MAX_DEPTH} levels deep`);
    this.#at++;
    while (this.peek() !== closer) {
      readOne();
      if (this.peek() === closer) break;
      if (this.peek() !== ",") this.fail(`expected "," or "${closer}"`);
      this.#at++;
      if (this.peek() === closer && !this.#forgive("trailing comma")) this.fail("expected a value");
    }
    this.#at++;
  }

  #member(key: string | number, start: number): unknown {
    this.#path.push(key);
    this.onMember?.(this.#path, start);
    const value = this.value();
    this.#path.pop();
    return value;
  }

  #string(): string {
    const mark = this.#text.charAt(this.#at);
    if (mark === "'" && !this.#forgive("Python literals")) this.fail("use double quotes");
    this.#at++;
    let value = "";
    for (;;) {
      // Everything up to the closing mark, a backslash or a control character.
      value += this.#take(mark === '"' ? /[ !#-[\]-\uffff]*/y : /[ -&(-[\]-\uffff]*/y);
      const next = this.#text.charAt(this.#at);
      if (next === mark) break;
      if (next !== "\\") this.fail("in a string, write a line break as \\n and a tab as \\t");
      value += this.#escape(mark);
    }
    this.#at++;
    return value;
  }

  #escape(mark: string): string {
    const start = this.#at++;
    const code = this.#take(/u[\da-fA-F]{4}|x[\da-fA-F]{2}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|./y);
    const isPython = /^('|[xU].+)$/.test(code);
    // In double quotes, "C:\x64" is as likely a forgotten backslash as Python's way to write "d".
    if (!isPython || mark === "'") {
      if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
      // Python reads \/ as two characters and JSON as one, so in single quotes it is not certain.
      if (/["'\\]/.test(code) || (code === "/" && mark === '"')) return code;
    }
    const problem = `\\${code} is no escape; write a backslash as \\\\`;
    return ESCAPES.get(code) ?? this.fail(problem, code === "" ? this.#at : start);
  }

  #number(): number {
    const start = this.#at;
    const text = this.#take(/-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y);
    if (text === "") this.fail("expected a number");
    const value = Number(text);
    if (wouldRound(text, value)) {
      this.fail(`the number ${text.slice(0, 40)} is too large to hold exactly`, start);
    }
    return value;
  }

  #word(): unknown {
    const start = this.#at;
    const word = this.#take(/\w*/y);
    if (Object.hasOwn(WORDS, word)) return WORDS[word];
    if (Object.hasOwn(PYTHON_WORDS, word) && this.#forgive("Python literals")) {
      return PYTHON_WORDS[word];
    }
    return this.fail(`expected a value, but found ${quote(word || this.peek())}`, start);
  }

  #forgive(slip: Slip): boolean {
    if (this.#forgiven.includes(slip)) this.slips.add(slip);
    return this.slips.has(slip);
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.#text)?.[0] ?? "";
    this.#at += text.length;
    return text;
  }
}

/** Above 2^53 an integer may be rounded, which would turn one id into another. */
function wouldRound(text: string, value: number): boolean {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
  if (!Number.isFinite(value)) return true;
  const digitsOf = (number: string): string => number.replace(/e.*|\D/gi, "").replace(/^0+/, "");
  const written = digitsOf(text);
  const held = digitsOf(String(value));
  const length = Math.max(written.length, held.length);
  if (written.padEnd(length, "0") !== held.padEnd(length, "0")) return true;
  return /^-?\d+$/.test(text) && BigInt(text) !== BigInt(value);
}
