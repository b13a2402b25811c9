/** Runs a command line in `sh`, the shell that the command rules are written to read. */
import { defineTool, type Tool } from "../kernel/tool.ts";

/** Time for a build or a test suite. A call may ask for more, up to the longest. */
const DEFAULT_MS = 120_000;
const LONGEST_MS = 3_600_000;
/** Linux takes no longer argument. */
const LONGEST_COMMAND = 100_000;
/** Kept of each end of the output: more than the pipeline's cut will leave, even in Chinese. */
const KEPT_BYTES = 128 * 1024;

export function runCommand(workspace: string, env: NodeJS.ProcessEnv): Tool {
  return defineTool({
    name: "run_command",
    description:
      "Runs a sh command line in the workspace, with no input, and returns its output. " +
      "What it leaves running in the background is ended with it.",
    inputSchema: {
      type: "object",
      properties: {
        command: { type: "string", minLength: 1, maxLength: LONGEST_COMMAND },
        timeoutMs: { type: "integer", minimum: 1, maximum: LONGEST_MS },
      },
      required: ["command"],
    },
    risk: "L3",
    timeoutMs: DEFAULT_MS,
    timeoutFor: ({ timeoutMs }) => timeoutMs,
    idempotent: false,
    maxConcurrent: 4,
    outputSchema: { type: "string" },
    access: ({ command }) => ({ command }),
    async run({ command }, { signal, fail, soFar }) {
      if (command.includes("\0")) return fail("bad_command", "A command cannot hold a NUL.");
      // Loaded on first use: it is a tenth of the time that importing the library takes.
      const { execute } = await import("../platform/processes.ts");
      const output = new Ends();
      soFar(() => output.text());
      // With one pipe for both streams, errors stay in their place among the output.
      const exit = await execute("/bin/sh", ["-c", 'exec /bin/sh -c -- "$0" 2>&1', command], {
        cwd: workspace,
        env: { ...env, CDPATH: undefined },
        signal,
        onOutput: (chunk) => output.add(chunk),
      });
      const text = output.text();
      if (exit === 0) return text;
      const how = typeof exit === "number" ? `Exit code ${exit}` : `Ended by ${exit}`;
      return fail("exit_code", `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}[${how}.]`);
    },
  });
}

/** The start and the end of a stream of any length. */
class Ends {
  readonly #start: Buffer[] = [];
  readonly #end: Buffer[] = [];
  readonly #bytes = { start: 0, end: 0, dropped: 0 };

  add(chunk: Buffer): void {
    const part = this.#bytes.start < KEPT_BYTES ? "start" : "end";
    (part === "start" ? this.#start : this.#end).push(chunk);
    this.#bytes[part] += chunk.length;
    while (this.#bytes.end - (this.#end[0]?.length ?? 0) >= KEPT_BYTES) {
      const dropped = this.#end.shift()?.length ?? 0;
      this.#bytes.end -= dropped;
      this.#bytes.dropped += dropped;
    }
  }

  text(): string {
    const { start, end, dropped } = this.#bytes;
    if (dropped === 0) return Buffer.concat([...this.#start, ...this.#end]).toString();
    const remark = `[The command printed ${start + dropped + end} bytes. The middle is left out.]`;
    return `${remark}\n${Buffer.concat(this.#start)}\n[…]\n${Buffer.concat(this.#end)}`;
  }
}
