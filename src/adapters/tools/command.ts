/** Runs a command line in `sh`, the shell that the command rules are written to read. */
import { defineTool } from "../../governance/standard-schema/index.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { Execution } from "../../platform/processes.ts";
import type { Sandbox } from "../../platform/sandbox-setting.ts";

/** Time for a build or a test suite. A call may ask for more, up to the longest. */
const DEFAULT_MS = 120_000;
const LONGEST_MS = 3_600_000;
/** Linux takes no longer argument. */
const LONGEST_COMMAND = 100_000;
/** Kept of each end of the output: more than the pipeline's cut will leave, even in Chinese. */
const KEPT_BYTES = 128 * 1024;

const UNCONFINED = {
  type: "boolean",
  description: "Leaves the sandbox, if the user agrees. Only for a command that the sandbox stops.",
} as const;
/** What programs print when a mount stops them, and when they find no network. */
const MOUNT_ERROR =
  /read-?only|EROFS|resource busy|EBUSY|cross-device|EXDEV|permission denied|not permitted/i;
const NETWORK_ERROR =
  /network|resol(ve|ution)|connect|getaddrinfo|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|fetch failed/i;
/** A sandbox ends its processes unseen, so there a background job is known only by its `&`. */
const BACKGROUND = /(?<![&\\])&(?=[\s)]|$)/;
const JOB_ENDED =
  "[What the command left running in the background was ended. Start and use a job in one command.]";

export function runCommand(workspace: string, env: NodeJS.ProcessEnv, sandbox?: Sandbox): Tool {
  const isConfined = (input: object): boolean =>
    !("unconfined" in input && input.unconfined === true);
  return defineTool({
    name: "run_command",
    description:
      "Runs a sh command line in the workspace, with no input, and returns its output. " +
      "What it leaves running in the background is ended with it." +
      (sandbox ? ` ${describe(sandbox)}` : ""),
    inputSchema: {
      type: "object",
      properties: {
        command: { type: "string", minLength: 1, maxLength: LONGEST_COMMAND },
        timeoutMs: { type: "integer", minimum: 1, maximum: LONGEST_MS },
        ...(sandbox && { unconfined: UNCONFINED }),
      },
      required: ["command"],
    },
    risk: "L3",
    timeoutMs: DEFAULT_MS,
    timeoutFor: ({ timeoutMs }) => timeoutMs,
    idempotent: false,
    maxConcurrent: 4,
    outputSchema: { type: "string" },
    access: (input) => ({
      command: input.command,
      ...(sandbox && { sandbox: { ...sandbox, confined: isConfined(input) } }),
    }),
    async run(input, context) {
      const { signal, fail, soFar } = context;
      if (input.command.includes("\0")) return fail("bad_command", "A command cannot hold a NUL.");
      // Loaded on first use: it is a tenth of the time that importing the library takes.
      const { execute } = await import("../../platform/processes.ts");
      const output = new Ends();
      soFar(() => output.text());
      // With one pipe for both streams, errors stay in their place among the output.
      const args = ["-c", 'exec /bin/sh -c -- "$0" 2>&1', input.command];
      let hasLeftovers = false;
      const execution: Execution = {
        cwd: workspace,
        env: { ...env, CDPATH: undefined },
        signal,
        onOutput: (chunk) => output.add(chunk),
        onLeftovers() {
          hasLeftovers = true;
        },
      };
      const within = isConfined(input) ? sandbox : undefined;
      const exit = within
        ? await (await import("../../platform/sandbox-run.ts")).confine(
            args,
            execution,
            within,
            context,
          )
        : await execute("/bin/sh", args, execution);
      const unwaited = input.command.split(/\bwait\b/).at(-1) ?? "";
      const hadJob = within ? BACKGROUND.test(unwaited) : hasLeftovers;
      const text = hadJob ? withLine(output.text(), JOB_ENDED) : output.text();
      if (exit === 0) return text;
      const how = typeof exit === "number" ? `Exit code ${exit}` : `Ended by ${exit}`;
      const ending = `[${how}.${within ? hintFor(text, within) : ""}]`;
      return fail("exit_code", withLine(text, ending));
    },
  });
}

function withLine(text: string, line: string): string {
  return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${line}`;
}

function describe({ network }: Sandbox): string {
  const limits = "It runs in a sandbox: .git and what is outside the workspace are read-only";
  return `${limits}, and /tmp is new for each command.${network ? "" : " There is no network."}`;
}

function hintFor(output: string, sandbox: Sandbox): string {
  if (!MOUNT_ERROR.test(output) && (sandbox.network || !NETWORK_ERROR.test(output))) return "";
  return ` ${describe(sandbox)} If that is the cause, call again with "unconfined": true.`;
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
    // Either cut may split a secret. The mask knows a start by its "…", and half a word is dropped.
    const last = String(Buffer.concat(this.#end)).replace(/^\S{1,4096}/, "");
    return `${remark}\n${Buffer.concat(this.#start)}…\n[…]\n${last}`;
  }
}
