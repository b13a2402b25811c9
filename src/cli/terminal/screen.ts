/**
 * All output goes through here. All text passes `printable`, so nothing that a model or a tool
 * wrote can move the cursor, and with `--json` nothing but JSON reaches standard output.
 */
import { type Colour, paint, printable, printableJson, wrap } from "./style.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** How many of its latest lines a running command shows. */
const TAIL_LINES = 8;

export class Screen {
  readonly json: boolean;
  /** Whether a person is watching standard output. */
  readonly live: boolean;
  readonly #write = process.stdout.write.bind(process.stdout);
  /** What stands on the row of the cursor. */
  #row = "";
  #spinnerRows = 0;
  #spinner: NodeJS.Timeout | undefined;

  constructor(json: boolean) {
    this.json = json;
    this.live = !json && process.stdout.isTTY === true;
    if (json) this.reserve();
  }

  /** Sends to standard error whatever else is printed, such as a tool's `console.log`. */
  reserve(): void {
    process.stdout.write = process.stderr.write.bind(process.stderr);
  }

  /** A command's result. With `--json` it is an event, which also carries `data`. */
  result(text: string, data?: object): void {
    if (this.json) this.data({ type: "command_output", text, ...data });
    else this.line(text);
  }

  data(value: object): void {
    this.#write(`${printableJson(value)}\n`);
  }

  line(text: string, colour?: Colour): void {
    this.endLine();
    this.text(`${text}\n`, colour);
  }

  text(text: string, colour?: Colour): void {
    if (text === "") return;
    this.spin(undefined);
    const shown = this.#row + printable(text);
    const wrapped = this.fit(shown);
    // A word that arrives in pieces may turn out not to fit. Then its row is drawn again.
    const added = wrapped.startsWith(this.#row)
      ? wrapped.slice(this.#row.length)
      : `\r\x1b[K${wrapped}`;
    this.#write(paint(added, colour, process.stdout));
    this.#row = wrapped.slice(wrapped.lastIndexOf("\n") + 1);
  }

  /** What is not a result: warnings, errors, progress. */
  aside(text: string, colour?: Colour): void {
    this.endLine();
    process.stderr.write(
      `${paint(this.fit(printable(text), 0, process.stderr), colour, process.stderr)}\n`,
    );
  }

  endLine(): void {
    this.spin(undefined);
    if (this.#row) this.text("\n");
  }

  /** Shows a spinner until the next output, and above it the latest lines of `soFar`. */
  spin(label: string | undefined, soFar?: () => string | undefined): void {
    this.#draw([]);
    clearInterval(this.#spinner);
    if (!label || !this.live || this.#row || process.env.TERM === "dumb") return;
    let frame = 0;
    this.#spinner = setInterval(() => {
      const seconds = Math.floor((++frame * FRAME_MS) / 1000);
      const text = `${FRAMES[frame % FRAMES.length]} ${label}${seconds > 0 ? ` ${seconds}s` : ""}`;
      // A progress bar ends its lines with a carriage return alone.
      const lines = soFar?.()?.match(/[^\r\n]+/g) ?? [];
      const tail = lines.slice(-TAIL_LINES).map((line) => `    ${line}`);
      this.#draw([...tail, text].slice(-(process.stdout.rows || Infinity)));
    }, FRAME_MS).unref();
  }

  /** Replaces the rows that were last drawn. The terminal's own wrapping is off for them. */
  #draw(rows: readonly string[]): void {
    const erase = Array(this.#spinnerRows).fill("\r\x1b[K").join("\x1b[A");
    const fitted = rows.map((row) => printable(row.slice(0, (process.stdout.columns || 80) - 1)));
    const drawn = `\x1b[?7l${paint(fitted.join("\n"), "dim", process.stdout)}\x1b[?7h`;
    if (erase || rows.length > 0) this.#write(rows.length > 0 ? erase + drawn : erase);
    this.#spinnerRows = rows.length;
  }

  /** Wraps a text for the window, less a `margin` that the caller will add. */
  fit(text: string, margin = 0, { columns }: NodeJS.WriteStream = process.stdout): string {
    return this.live && columns && process.env.TERM !== "dumb"
      ? wrap(text, columns - margin)
      : text;
  }
}
