/** Runs a command line in `sh`, the shell that the command rules are written to read. */
import { defineTool } from "../../governance/standard-schema/index.ts";
import type { Tool } from "../../kernel/tool.ts";
import { Reversal } from "./checkpoints/index.ts";
import { describeSandbox, runLine, type Shell } from "./command-run.ts";
import { CHANGING } from "./guards.ts";

/** Time for a build or a test suite. A call may ask for more, up to the longest. */
const DEFAULT_MS = 120_000;
const LONGEST_MS = 3_600_000;
/** Linux takes no longer argument. */
const LONGEST_COMMAND = 100_000;

const UNCONFINED = {
  type: "boolean",
  description: "Leaves the sandbox, if the user agrees. Only for a command that the sandbox stops.",
} as const;

interface CommandOptions extends Shell {
  /** False if being confined is to spare a command no question. */
  readonly isSandboxTrusted?: boolean;
}

/** `run_command`, after the tool that undoes it if there is a folder for backups. */
export function commandTools(shell: CommandOptions): Tool[] {
  const reversal = shell.backups && new Reversal(shell.places, shell.backups);
  return [...(reversal ? [undoCommand(reversal)] : []), runCommand(shell, reversal)];
}

function runCommand(shell: CommandOptions, reversal?: Reversal): Tool {
  const { sandbox, isSandboxTrusted } = shell;
  const isConfined = (input: object): boolean =>
    sandbox !== undefined && !("unconfined" in input && input.unconfined === true);
  return defineTool({
    name: "run_command",
    description:
      "Runs a sh command in the workspace, with no input. Background jobs end with it." +
      (sandbox ? ` ${describeSandbox(sandbox)}` : ""),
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
      sandbox: sandbox && {
        ...sandbox,
        confined: isConfined(input),
        isUntrusted: isSandboxTrusted === false,
        irreversible: reversal?.problem,
      },
    }),
    run(input, context) {
      const { command } = input;
      if (command.includes("\0"))
        return context.fail("bad_command", "A command cannot hold a NUL.");
      const run = (): Promise<string> => runLine(command, isConfined(input), shell, context);
      return reversal?.around({ command, isConfined: isConfined(input) }, context, run) ?? run();
    },
  });
}

function undoCommand(reversal: Reversal): Tool {
  return defineTool({
    name: "undo_run_command",
    description: "Puts back the files that a command changed, unless they have changed since.",
    inputSchema: {
      type: "object",
      properties: {
        checkpoint: { type: "string", pattern: "^[0-9a-f]+$" },
        command: { type: "string" },
        isConfined: { type: "boolean" },
      },
      required: ["checkpoint", "command"],
    },
    ...CHANGING,
    timeoutMs: DEFAULT_MS,
    undoFor: "run_command",
    preview: ({ command }) => `Put back the files that this command changed: ${command}`,
    run: (input, context) => reversal.takeBack(input, context),
  });
}
