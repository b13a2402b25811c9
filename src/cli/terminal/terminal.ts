/**
 * The keyboard. Keys pass through here on their way to readline, and only while a line is being
 * asked for. So what is typed during a run waits for the next prompt, and can never be taken for
 * the answer to a question that had not yet been asked.
 */
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { onAbort } from "../../kernel/clock.ts";

const CTRL_C = "\x03";
/** Keys that were pressed before a question may still be on their way. */
const SETTLING_MS = 150;

export interface LineOptions {
  /** The latest first. Readline adds to it. */
  readonly history?: string[];
  readonly complete?: (line: string) => string[];
  readonly signal?: AbortSignal;
}

/** A line, or Ctrl-C (with whether anything had been typed), or the end of input. */
export type Typed = string | { readonly interrupted: boolean; readonly hadText?: boolean };

export class Terminal {
  #held = "";
  #feed: (() => void) | undefined;
  #isOpen = false;
  readonly #onInterrupt: () => void;

  constructor(onInterrupt: () => void) {
    this.#onInterrupt = onInterrupt;
  }

  /** From now on, keys are not echoed, and Ctrl-C arrives as a key instead of SIGINT. */
  open(): void {
    if (this.#isOpen) return;
    this.#isOpen = true;
    process.stdin.setRawMode(true).setEncoding("utf8");
    process.stdin.on("data", (keys: string) => {
      this.#held += keys;
      if (this.#feed) return this.#feed();
      const presses = this.#held.split(CTRL_C).length - 1;
      if (presses > 0) this.#held = "";
      for (let press = 0; press < presses; press++) this.#onInterrupt();
    });
    process.stdin.on("end", () => process.exit(0)).on("error", () => process.exit(0));
  }

  async forgetKeys(): Promise<void> {
    this.open();
    await sleep(SETTLING_MS);
    this.#held = "";
  }

  readLine(prompt: string, { history = [], complete, signal }: LineOptions = {}): Promise<Typed> {
    this.open();
    const input = new PassThrough();
    const completer = (line: string): [string[], string] => [complete?.(line) ?? [], line];
    const reader = createInterface({
      input,
      output: process.stdout,
      terminal: true,
      prompt,
      history,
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
      reader.on("line", end).on("close", onClose);
      reader.on("SIGINT", () => end({ interrupted: true, hadText: reader.line !== "" }));
      reader.on("SIGTSTP", suspend);
      reader.prompt();

      // Only up to the end of the line: the rest of a paste is for the prompts that follow.
      this.#feed = () => {
        const keys = /^[^\r\n]*(\r\n?|\n)?/.exec(this.#held)?.[0] ?? "";
        this.#held = this.#held.slice(keys.length);
        if (/[\r\n]$/.test(keys)) this.#feed = undefined;
        input.write(keys);
      };
      this.#feed();
    });
  }
}

function suspend(): void {
  process.stdin.setRawMode(false);
  process.once("SIGCONT", () => process.stdin.setRawMode(true));
  process.kill(0, "SIGTSTP");
}
