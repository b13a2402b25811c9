/**
 * Reads one word of a command line as `sh` would: quotes come off, and whatever only the running
 * shell can know is marked as unknown. Commands inside a word are handed back to the parser.
 */

export interface Word {
  readonly text: string;
  /** A `glob` depends on the files that exist. An `unknown` could turn out to be anything. */
  readonly kind: "plain" | "glob" | "unknown";
}

/** Thrown where the text stops making sense, or where two shells would read it differently. */
export class Unreadable extends Error {}

/** Real command lines nest two or three deep. */
export const MAX_NESTING = 32;

/** A place in a text, and the parser to call when commands turn up there. */
export class Scanner {
  readonly text: string;
  at = 0;
  #depth: number;
  readonly #readCommands: (scanner: Scanner, closer?: ")") => void;

  constructor(text: string, readCommands: (scanner: Scanner, closer?: ")") => void, depth = 0) {
    this.text = text;
    this.#readCommands = readCommands;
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
    return new Scanner(text, this.#readCommands, this.#depth + 1);
  }

  nested(read: () => void): void {
    if (++this.#depth > MAX_NESTING) throw new Unreadable("it nests too deeply");
    read();
    this.#depth--;
  }

  commands(closer?: ")"): void {
    this.nested(() => this.#readCommands(this, closer));
  }
}

interface Draft {
  text: string;
  kind: Word["kind"];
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

/** The variables that we can tell the meaning of, at the start of a path. */
const FOLDERS: Readonly<Record<string, string>> = { HOME: "~", PWD: ".", BRIDLE_HOME: "~/.bridle" };
const KNOWN_VARIABLE = /((BRIDLE_)?HOME|PWD|\{((BRIDLE_)?HOME|PWD)\})(?=[/"\s;&|)]|$)/y;
/** How models pass a commit message. It can be nothing but its own text. */
const LITERAL_DOCUMENT = /^\$\(cat <<'(\w+)'\n(.*)\n\1\n[ \t]*\)$/s;

/** Says whether there was an expansion here. */
function readExpansion(scanner: Scanner, word: Draft, quoted: boolean): boolean {
  const start = scanner.at;
  if (scanner.take(/`/y)) {
    readBackticks(scanner, quoted);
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
    scanner.nested(() => readQuoted(scanner, { text: "", kind: "unknown" }, "}"));
  } else if (
    !scanner.take(/[A-Za-z_]\w*|[\d@*#?$!-]/y) &&
    (quoted || scanner.text[scanner.at] !== '"')
  ) {
    word.text += "$";
    return true;
  }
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

function readArithmetic(scanner: Scanner): void {
  for (let open = 0; open > 0 || !scanner.take(/\)\)/y); ) {
    if (readExpansion(scanner, { text: "", kind: "unknown" }, true)) continue;
    const part = scanner.take(/[()]|[<>=!]=|[\w\s+*/%<>!&|^~?:,.-]/y);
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

function holdsAll(text: string, marks: string): boolean {
  return [...marks].every((mark) => text.includes(mark));
}
