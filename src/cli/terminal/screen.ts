/**
 * All output goes through here. All text passes `printable`, so nothing that a model or a tool
 * wrote can move the cursor, and with `--json` nothing but JSON reaches standard output.
 */
import { type Colour, paint, printable, printableJson } from "./style.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

export class Screen {
  readonly json: boolean;
  /** Whether a person is watching standard output. */
  readonly live: boolean;
  readonly #write = process.stdout.write.bind(process.stdout);
  #isMidLine = false;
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
    this.#write(paint(printable(text), colour, process.stdout));
    this.#isMidLine = !text.endsWith("\n");
  }

  /** What is not a result: warnings, errors, progress. */
  aside(text: string, colour?: Colour): void {
    this.endLine();
    process.stderr.write(`${paint(printable(text), colour, process.stderr)}\n`);
  }

  endLine(): void {
    this.spin(undefined);
    if (this.#isMidLine) this.text("\n");
  }

  /** Shows a spinner until the next output. */
  spin(label: string | undefined): void {
    if (this.#spinner) this.#write("\r\x1b[K");
    clearInterval(this.#spinner);
    this.#spinner = undefined;
    if (!label || !this.live || this.#isMidLine || process.env.TERM === "dumb") return;
    let frame = 0;
    this.#spinner = setInterval(() => {
      const seconds = Math.floor((++frame * FRAME_MS) / 1000);
      const text = `${FRAMES[frame % FRAMES.length]} ${label}${seconds > 0 ? ` ${seconds}s` : ""}`;
      const fitted = printable(text).slice(0, (process.stdout.columns || 80) - 1);
      this.#write(`\r\x1b[K${paint(fitted, "dim", process.stdout)}`);
    }, FRAME_MS).unref();
  }
}
