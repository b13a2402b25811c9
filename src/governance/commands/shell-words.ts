/**
 * Reads one word of a command line as `sh` would: quotes come off, and whatever only the running
 * shell can know is marked as unknown. Commands inside a word are handed back to the parser.
 */

export interface Word {
  readonly text: string;
  /** A `glob` depends on the files that exist. An `unknown` could turn out to be anything. */
  readonly kind: "plain" | "glob" | "unknown";
  /** Whether it may become several words, as `$x` does without quotes. */
  readonly splits?: boolean;
  /** For a path that is not written out, such as the `b/a` of `cp a b`: the destination, `b`. */
  readonly copiedInto?: string;
}

/** Thrown where the text stops making sense, or where two shells would read it differently. */
export class Unreadable extends Error {}
/** Thrown where a line passes one of our limits. */
export class TooLarge extends Unreadable {}

/** Real command lines nest two or three deep. */
export const MAX_NESTING = 32;

interface Parser {
  readCommands(scanner: Scanner, closer?: ")"): void;
  /** Marks the line as unreadable, and reads on, so that deny rules still see the rest. */
  doubt(reason: string): void;
}

/** A place in a text, and the parser to call when commands turn up there. */
export class Scanner {
  readonly text: string;
  at = 0;
  #depth: number;
  readonly parser: Parser;

  constructor(text: string, parser: Parser, depth = 0) {
    this.text = text;
    this.parser = parser;
    this.#depth = depth;
  }

  get done(): boolean {
    return this.at >= this.text.length;
  }

  /** Moves past what a sticky pattern matches here, and gives it. */
  take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? "";
    this.at += found.length;
    return found;
  }

  /** A scanner for text that was lifted out of this one. */
  over(text: string): Scanner {
    return new Scanner(text, this.parser, this.#depth + 1);
  }

  nested(read: () => void): void {
    if (++this.#depth > MAX_NESTING) throw new TooLarge("it nests too deeply");
    read();
    this.#depth--;
  }

  commands(closer?: ")"): void {
    this.nested(() => this.parser.readCommands(this, closer));
  }
}

interface Draft {
  text: string;
  kind: Word["kind"];
  splits?: boolean;
}

export function readWord(scanner: Scanner): Word {
  const word: Draft = { text: "", kind: "plain" };
  let bare = "";
  for (;;) {
    const plain = scanner.take(/[^ \t\n;&|()<>'"\\$`]*/y);
    word.text += plain;
    bare += plain;
    if (scanner.take(/'/y)) {
      word.text += scanner.take(/[^']*/y);
      if (!scanner.take(/'/y)) throw new Unreadable("a quote is not closed");
    } else if (scanner.take(/"/y)) {
      readQuoted(scanner, word, '"');
    } else if (scanner.take(/\\/y)) {
      word.text += scanner.take(/./sy).replace("\n", "");
    } else if (scanner.take(/\$'/y)) {
      readAnsiQuoted(scanner, word);
    } else if (scanner.take(/[<>]\(/y)) {
      scanner.commands(")");
      word.kind = "unknown";
    } else if (!readExpansion(scanner, word, false)) {
      break;
    }
  }
  // `~name` and bash's `{1..9}` are expanded by rules that we do not follow.
  if (/^~[^/]/.test(bare) || (bare.includes("{") && /\w\.\.\w[^/]{0,20}\}/.test(bare))) {
    word.kind = "unknown";
  }
  const isGlob = /[*?]/.test(bare) || ["[]", "{,}"].some((marks) => holdsAll(bare, marks));
  return word.kind === "plain" && isGlob ? { text: word.text, kind: "glob" } : word;
}

/** Text in which only `$`, backticks and `\` are special: up to `closer`, or else to the end. */
export function readQuoted(scanner: Scanner, word: Draft, closer?: '"' | "}"): void {
  for (;;) {
    word.text += scanner.take(/[^\\$`"'}]*/y);
    if (scanner.done && closer) throw new Unreadable(`a closing ${closer} is missing`);
    if (scanner.done) return;
    if (readExpansion(scanner, word, true)) continue;

    const mark = scanner.take(/\\.?|./sy);
    if (mark === closer) return;
    if (closer === "}" && mark === "'") {
      throw new Unreadable("shells disagree on ' in an expansion");
    }
    if (closer === "}" && mark === '"') scanner.nested(() => readQuoted(scanner, word, '"'));
    else word.text += mark.replace(/\\\n|\\([$`"\\])/, "$1");
  }
}

/** At the start of a path, these variables name folders that we know. */
const FOLDERS: Readonly<Record<string, string>> = { HOME: "~", PWD: ".", BRIDLE_HOME: "~/.bridle" };
const KNOWN_VARIABLE = /((BRIDLE_)?HOME|PWD|\{((BRIDLE_)?HOME|PWD)\})(?=[/"\s;&|)]|$)/y;
/**
 * The forms of `${…}` that only give text. In the others (`${x:n}`, `${a[n]}`, `${!x}`, `${x@P}`)
 * bash evaluates a variable's value, and `${x:=…}` assigns one.
 */
const PLAIN_PARAMETER = /#?(\w+|[@*#?$!-])(\[(\d+|[@*])\])?(?=[}#%/^,]|:?[-+?]|:[\d :-]+\})/y;
/** The exit status, the count of arguments and process ids are always numbers. */
const NUMBER_VARIABLE = /\$[?#$!]/y;
/** `$(cat <<'EOF' … EOF)` is how models pass a commit message. It gives exactly its own text. */
const LITERAL_DOCUMENT = /^\$\(cat <<'(\w+)'\n(.*)\n\1\n[ \t]*\)$/s;

/** Reads a `$` or backtick expansion into `word`. Returns false if there is none here. */
function readExpansion(scanner: Scanner, word: Draft, quoted: boolean): boolean {
  const start = scanner.at;
  if (scanner.take(/`/y)) {
    readBackticks(scanner, quoted);
  } else if (scanner.take(NUMBER_VARIABLE)) {
    word.text += scanner.text.slice(start, scanner.at);
    word.kind = "unknown";
    return true;
  } else if (!scanner.take(/\$/y)) {
    return false;
  } else if (scanner.take(/\\\n|\[/y)) {
    throw new Unreadable("shells disagree on what follows this $");
  } else if (word.text === "" && scanner.take(KNOWN_VARIABLE)) {
    word.text = FOLDERS[scanner.text.slice(start, scanner.at).replace(/\W/g, "")] ?? "";
    return true;
  } else if (scanner.take(/\(\(/y)) {
    scanner.nested(() => readArithmetic(scanner));
  } else if (scanner.take(/\(/y)) {
    scanner.commands(")");
    const [, delimiter, text] = LITERAL_DOCUMENT.exec(scanner.text.slice(start, scanner.at)) ?? [];
    if (quoted && text !== undefined && !text.split("\n").includes(delimiter ?? "")) {
      word.text += text;
      return true;
    }
  } else if (scanner.take(/\{/y)) {
    if (!scanner.take(PLAIN_PARAMETER)) scanner.parser.doubt("it evaluates or assigns a variable");
    scanner.nested(() => readQuoted(scanner, { text: "", kind: "unknown" }, "}"));
  } else if (
    !scanner.take(/[A-Za-z_]\w*|[\d@*-]/y) &&
    (quoted || scanner.text[scanner.at] !== '"')
  ) {
    word.text += "$";
    return true;
  }
  const raw = scanner.text.slice(start, scanner.at);
  word.splits ||= quoted ? /^\$(@|\{.*@)/s.test(raw) : !raw.startsWith("$((");
  word.text += "$…";
  word.kind = "unknown";
  return true;
}

function readBackticks(scanner: Scanner, quoted: boolean): void {
  let inner = "";
  while (!scanner.take(/`/y)) {
    if (scanner.done) throw new Unreadable("a backtick is not closed");
    inner += scanner.take(/[^`\\]+|\\.?/sy).replace(quoted ? /^\\([$`\\"])/ : /^\\([$`\\])/, "$1");
  }
  scanner.over(inner).commands();
}

/** Bash evaluates a variable's value as more arithmetic, which can start a program. */
function readArithmetic(scanner: Scanner): void {
  for (let open = 0; open > 0 || !scanner.take(/\)\)/y); ) {
    if (scanner.take(/\d\w*/y) || scanner.take(NUMBER_VARIABLE)) continue;
    if (readExpansion(scanner, { text: "", kind: "unknown" }, true) || scanner.take(/\w+/y)) {
      scanner.parser.doubt("its arithmetic uses a value that is only known when it runs");
      continue;
    }
    const part = scanner.take(/[()]|[<>=!]=|[\s+*/%<>!&|^~?:,.-]/y);
    open += Number(part === "(") - Number(part === ")");
    if (part === "" || open < 0) throw new Unreadable("its arithmetic does more than calculate");
  }
}

/** Bash turns `$'\x74ag'` into `tag`; dash does not, and ends the quote at a `\'`. */
function readAnsiQuoted(scanner: Scanner, word: Draft): void {
  const body = scanner.take(/[^']*/y);
  if (!scanner.take(/'/y) || body.endsWith("\\")) throw new Unreadable("shells disagree on $'…'");
  word.text += body;
  word.kind = "unknown";
}

/** The spelling that `sh` reads as one word with exactly this text. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function holdsAll(text: string, marks: string): boolean {
  return [...marks].every((mark) => text.includes(mark));
}
