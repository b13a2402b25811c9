/**
 * The keyboard. Keys pass through here on their way to readline, and only while a line is being
 * asked for. So what is typed during a run waits for the next prompt, and can never be taken for
 * the answer to a question that had not yet been asked.
 */
import { createInterface, type Interface } from "node:readline";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { onAbort } from "../../kernel/clock.ts";
import type { CtrlC } from "./ctrl-c.ts";
import { printable } from "./style.ts";

const CTRL_C = "\x03";
const ESC = "\x1b";
/** When asked to, a terminal marks a paste, so that its line breaks do not pass for Enter. */
const PASTE = { on: "\x1b[?2004h", off: "\x1b[?2004l", start: "\x1b[200~", end: "\x1b[201~" };
/** Keys that were pressed before a question may still be on their way. */
const SETTLING_MS = 150;

export interface LineOptions {
  /** The latest first. */
  readonly history?: string[];
  readonly complete?: (line: string) => string[];
  readonly signal?: AbortSignal;
}

/** A line, or Ctrl-C (with whether anything had been typed), or the end of input. */
export type Typed = string | { readonly interrupted: boolean; readonly hadText?: boolean };

export class Terminal {
  /** Lines that were finished while a question waited. They come before the next prompt. */
  readonly forLater: string[] = [];
  #held = "";
  #feed: (() => void) | undefined;
  #isOpen = false;
  readonly #ctrlC: CtrlC;

  constructor(ctrlC: CtrlC) {
    this.#ctrlC = ctrlC;
  }

  /** From now on, keys are not echoed, and Ctrl-C arrives as a key instead of SIGINT. */
  open(): void {
    if (this.#isOpen) return;
    this.#isOpen = true;
    takeKeyboard(true);
    process.once("exit", () => takeKeyboard(false));
    process.stdin.setEncoding("utf8").on("data", (keys: string) => this.#receive(keys));
    process.stdin.on("end", () => process.exit(0)).on("error", () => process.exit(0));
  }

  #receive(keys: string): void {
    const isInPaste = this.#held.lastIndexOf(PASTE.start) > this.#held.lastIndexOf(PASTE.end);
    // Ctrl-C must work even if the end of a paste was lost.
    this.#held = isInPaste && keys === CTRL_C ? keys : this.#held + keys;
    // Other keys, such as the arrows, also start with this character, but never end with it.
    while (!isInPaste && this.#held.endsWith(ESC)) {
      this.#held = this.#held.slice(0, -1);
      this.#ctrlC.escape();
    }
    if (this.#feed) this.#feed();
    else this.#obeyCtrlC();
  }

  #obeyCtrlC(): void {
    const presses = this.#held.split(CTRL_C).length - 1;
    if (presses === 0) return;
    this.#held = "";
    this.forLater.length = 0;
    for (let press = 0; press < presses; press++) this.#ctrlC.press();
  }

  /** Whether anything was typed that no prompt has taken. */
  async hasKeys(): Promise<boolean> {
    this.open();
    await sleep(SETTLING_MS);
    return this.#held !== "";
  }

  /** A pasted line break, or a backslash before Enter, continues the text on a new line. */
  readLine(prompt: string, { history = [], complete, signal }: LineOptions = {}): Promise<Typed> {
    this.open();
    const input = new PassThrough();
    const completer = (line: string): [string[], string] => [complete?.(line) ?? [], line];
    const reader = createInterface({
      input,
      output: process.stdout,
      terminal: true,
      prompt,
      history: [...history],
      historySize: 1000,
      completer,
    });
    return new Promise((resolve) => {
      const unhook = signal && onAbort(signal, () => end({ interrupted: true }));
      const end = (typed: Typed): void => {
        this.#feed = undefined;
        unhook?.();
        reader.off("close", onClose).close();
        if (typeof typed !== "string") process.stdout.write("\n");
        resolve(typed);
      };
      const onClose = (): void => end({ interrupted: false });
      const lines: string[] = [];
      let isPasting = false;
      reader.on("close", onClose).on("line", (line) => {
        if (!isPasting && !line.endsWith("\\")) return end([...lines, line].join("\n"));
        lines.push(isPasting ? line : line.slice(0, -1));
        reader.setPrompt("… ");
        reader.prompt();
      });
      reader.on("SIGINT", () =>
        end({ interrupted: true, hadText: reader.line !== "" || lines.length > 0 }),
      );
      reader.on("SIGTSTP", suspend);
      reader.prompt();

      const feed = (): void => {
        // Once the line has ended, the remaining keys are for the prompts that follow.
        while (this.#feed === feed) {
          const keys = nextKeys(this.#held);
          if (keys === "") return;
          this.#held = this.#held.slice(keys.length);
          isPasting = keys.startsWith(PASTE.start);
          if (isPasting) paste(keys.slice(PASTE.start.length, -PASTE.end.length), reader);
          else press(keys, reader, input);
        }
      };
      this.#feed = feed;
      this.#feed();
    });
  }
}

/** A whole paste, or the keys up to the next paste or Enter. It is empty while a paste is open. */
function nextKeys(held: string): string {
  const [typed = ""] = held.split(PASTE.start, 1);
  if (typed !== "") return /^[^\r\n]*(\r\n?|\n)?/.exec(typed)?.[0] ?? "";
  const end = held.indexOf(PASTE.end);
  return end < 0 ? "" : held.slice(0, end + PASTE.end.length);
}

/** An input method sends a word at once. As keys, readline would lose track of the cursor's row. */
function press(keys: string, reader: Interface, input: PassThrough): void {
  const [word = ""] = /^\P{Cc}{2,}/u.exec(keys) ?? [];
  if (word) reader.write(word);
  if (keys.length > word.length) input.emit("data", keys.slice(word.length));
}

/** Inserts text and not keys, so that a tab completes nothing. */
function paste(text: string, reader: Interface): void {
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (index > 0) reader.write("", { name: "return" });
    reader.write(printable(line));
  }
}

function takeKeyboard(isOurs: boolean): void {
  process.stdin.setRawMode(isOurs);
  if (process.env.TERM !== "dumb") process.stdout.write(isOurs ? PASTE.on : PASTE.off);
}

function suspend(): void {
  takeKeyboard(false);
  process.once("SIGCONT", () => takeKeyboard(true));
  process.kill(0, "SIGTSTP");
}
