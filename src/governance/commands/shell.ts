/**
 * Finds every simple command in a command line. `ls && rm x` starts with "ls", and `echo 'rm x'`
 * contains "rm", so no test of the text can be right: a rule has to see what the shell sees.
 *
 * The parser reads only enough grammar to find the commands. It reports what it cannot follow.
 */
import { readQuoted, readWord, Scanner, TooLarge, Unreadable, type Word } from "./shell-words.ts";

export interface Command {
  /** `NAME=value` before the program, and the variable and values of a `for`. */
  readonly assignments: Word[];
  readonly words: Word[];
  readonly redirects: { readonly use: "read" | "write"; readonly target: Word }[];
  /** The operator that ties it to the command before: `&&`, `||`, `|`, or else `;`. */
  after: string;
  /** Whether it stands in a substitution. */
  readonly nested: boolean;
}

export interface Script {
  readonly commands: readonly Command[];
  /** Why it may start programs that are not in `commands`. */
  readonly unreadable?: string;
  readonly isTooLarge?: boolean;
}

export function parseShell(text: string): Script {
  const commands: Command[] = [];
  let unreadable: string | undefined;
  const top: Scanner = new Scanner(text, {
    readCommands(scanner, closer) {
      new ListReader(scanner, commands, scanner !== top || closer !== undefined).read(closer);
    },
    doubt(reason) {
      unreadable ??= reason;
    },
  });
  try {
    top.commands();
    return { commands, unreadable };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { commands, unreadable: error.message, isTooLarge: error instanceof TooLarge };
  }
}

/** These keywords arrange commands, and start no program themselves. */
const GRAMMAR = /(if|then|elif|else|fi|while|until|do|done|[{}!])(?=[ \t\n;&|()<>]|$)/y;
/** Before a group or a loop, `time` is a keyword of bash. Elsewhere it is read as a wrapper. */
const TIME = /time( +-p)? +(?=\(|([{!]|if|for|while|until|case)\s)/y;
const BLANKS = /([ \t]|\\\n)+|#[^\n]*/y;

class ListReader {
  readonly #scanner: Scanner;
  readonly #found: Command[];
  readonly #nested: boolean;
  /** Here-documents whose bodies begin at the next line break. */
  #documents: { delimiter: string; stripsTabs: boolean; expands: boolean }[] = [];
  #command: Command;
  #openCases = 0;

  constructor(scanner: Scanner, found: Command[], nested: boolean) {
    this.#scanner = scanner;
    this.#found = found;
    this.#nested = nested;
    this.#command = this.#begin(";");
  }

  read(closer?: ")"): void {
    const scanner = this.#scanner;
    try {
      while (!scanner.done) {
        if (closer && scanner.take(/\)/y)) return;
        this.#readToken();
      }
      if (closer) throw new Unreadable("a bracket is not closed");
    } finally {
      // Even when the rest is unreadable, a deny rule should see what was read.
      this.#end(";");
    }
  }

  #readToken(): void {
    const scanner = this.#scanner;
    if (scanner.take(BLANKS) || this.#readRedirect()) return;
    const operator = scanner.take(/&&|\|\||;;&?|;&|\|&?|[;&\n()]/y);
    if (operator === "") {
      if (!this.#isEmpty() || !this.#readGrammar()) this.#readWord();
    } else if (operator === "\n") {
      if (!this.#isEmpty()) this.#end(";");
      this.#readDocuments();
    } else if (operator === "(" && this.#isEmpty()) {
      const isArithmetic = /^(\\\n)*\(/.test(scanner.text.slice(scanner.at));
      if (isArithmetic) scanner.parser.doubt('shells disagree on "(("');
      scanner.nested(() => this.read(")"));
    } else if (operator === "(" || operator === ")") {
      throw new Unreadable("it defines a function, or has a stray bracket");
    } else {
      this.#end(this.#isEmpty() ? ";" : operator);
      if (/^;[;&]/.test(operator)) this.#readCasePatterns();
    }
  }

  #readWord(): void {
    const { assignments, words } = this.#command;
    const start = this.#scanner.at;
    const word = readWord(this.#scanner);
    const raw = this.#scanner.text.slice(start, this.#scanner.at).replaceAll("\\\n", "");
    GRAMMAR.lastIndex = 0;
    if (this.#isEmpty() && GRAMMAR.test(raw)) throw new Unreadable("a keyword is split over lines");
    // To bash, `10>` and `{name}>` are redirects. To dash, `10` and `{name}` are words.
    if (/^(\d+|\{.+\})$/s.test(raw) && /[<>]/.test(this.#scanner.text.charAt(this.#scanner.at))) {
      this.#scanner.parser.doubt(`shells disagree on "${raw}" before a redirect`);
      return;
    }
    (words.length === 0 && /^[A-Za-z_]\w*\+?=/.test(raw) ? assignments : words).push(word);
  }

  #readGrammar(): boolean {
    const scanner = this.#scanner;
    if (scanner.take(TIME)) return true;
    const keyword =
      scanner.take(GRAMMAR) || scanner.take(/(for|case|function|coproc)(?=[ \t])|esac\b/y);
    if (keyword === "coproc") scanner.parser.doubt('shells disagree on "coproc"');
    if (keyword === "!") this.#command.after = "||";
    if (keyword === "function") throw new Unreadable("it defines a function");
    if (keyword === "esac") this.#openCases--;
    if (keyword === "for") {
      this.#command.assignments.push(this.#nextWord());
      if (scanner.take(/\s+in\b/y)) {
        while (scanner.take(/[ \t]+(?=[^\s;#])/y)) this.#command.assignments.push(this.#nextWord());
      }
      this.#end(";");
    }
    if (keyword === "case") {
      this.#nextWord();
      if (!scanner.take(/\s+in\s/y)) throw new Unreadable('a "case" has no "in"');
      this.#openCases++;
      this.#readCasePatterns();
    }
    return keyword !== "";
  }

  #readCasePatterns(): void {
    const scanner = this.#scanner;
    if (this.#openCases <= 0 || this.#documents.length > 0) throw new Unreadable('a stray ";;"');
    scanner.take(/(\s|#[^\n]*)*\(?/y);
    if (scanner.text.startsWith("esac", scanner.at)) return;
    do this.#nextWord();
    while (scanner.take(/[ \t]*\|/y));
    if (!scanner.take(/[ \t]*\)/y)) throw new Unreadable('a "case" pattern is not closed');
  }

  #readRedirect(): boolean {
    const scanner = this.#scanner;
    const token = scanner.take(/\d?(<<<|<<-?|<[>&]|>[>&|]|[<>](?!\())|&>>?/y);
    if (token === "") return false;
    const operator = token.replace(/^\d/, "");
    const start = scanner.at;
    const target = this.#nextWord();

    if (operator === "<<" || operator === "<<-") {
      const raw = scanner.text.slice(start, scanner.at);
      if (/[$`\n]/.test(raw)) throw new Unreadable("a here-document has an odd delimiter");
      const expands = !/['"\\]/.test(raw);
      this.#documents.push({ delimiter: target.text, stripsTabs: operator === "<<-", expands });
    } else if (operator !== "<<<" && !(operator.endsWith("&") && /^(\d+|-)$/.test(target.text))) {
      if (operator === ">&") scanner.parser.doubt('bash expands the name after ">&" twice');
      this.#command.redirects.push({ use: operator.includes(">") ? "write" : "read", target });
    }
    // To dash, `a &> log b` is two commands; to bash, one.
    if (operator.startsWith("&") && scanner.take(/[ \t]*[^\s;&|)#]/y)) {
      throw new Unreadable('shells disagree on words after "&>"');
    }
    return true;
  }

  #readDocuments(): void {
    const scanner = this.#scanner;
    for (const { delimiter, stripsTabs, expands } of this.#documents.splice(0)) {
      let body = "";
      while (!scanner.done) {
        const line = scanner.take(/[^\n]*\n?/y);
        if ((stripsTabs ? line.replace(/^\t+/, "") : line).replace(/\n$/, "") === delimiter) break;
        body += line;
      }
      if (!expands) continue;
      if (body.includes("\\\n")) throw new Unreadable("a here-document has a continued line");
      readQuoted(scanner.over(body), { text: "", kind: "plain" });
    }
  }

  #nextWord(): Word {
    this.#scanner.take(/([ \t]|\\\n)*/y);
    const start = this.#scanner.at;
    const word = readWord(this.#scanner);
    if (this.#scanner.at === start) throw new Unreadable("a word is missing");
    return word;
  }

  #isEmpty(): boolean {
    const { assignments, words, redirects } = this.#command;
    return assignments.length + words.length + redirects.length === 0;
  }

  #end(operator: string): void {
    if (!this.#isEmpty()) this.#found.push(this.#command);
    this.#command = this.#begin(["&&", "||", "|"].includes(operator) ? operator : ";");
  }

  #begin(after: string): Command {
    return { assignments: [], words: [], redirects: [], after, nested: this.#nested };
  }
}
