/** Asks the person at the terminal about a call. Only a clear yes approves it. */

import { userInfo } from "node:os";
import { unlessThrown } from "../../governance/errors.ts";
import { parseLine, splitName } from "../../kernel/input.ts";
import { messageOf } from "../../kernel/outcome.ts";
import type { Ask } from "../../kernel/part.ts";
import { callNumber } from "../../kernel/record/state.ts";
import { oneAtATime } from "../../platform/queue.ts";
import { choiceIn, withSlash } from "./input-method.ts";
import type { Screen } from "./screen.ts";
import { diffColour, paint } from "./style.ts";
import type { Terminal } from "./terminal.ts";

const CHOICES = "[y]es, [a]lways in this session, [N]o, or no with a reason: ";

export type RunCommand = (name: string, rest: string) => Promise<void>;

export interface Desk {
  readonly terminal: Terminal;
  readonly screen: Screen;
  interrupt(): void;
  /** Runs a command that was typed at the question. */
  readonly runCommand: RunCommand;
}

type Reply = NonNullable<Awaited<ReturnType<Ask>>>;

/** Questions that arrive together are put one at a time, so that one "y" approves one call. */
export function askOn(desk: Desk): Ask {
  const { terminal, screen } = desk;
  const inTurn = oneAtATime();
  const ask: Ask = async ({ callId, tool, preview }, { signal }) => {
    screen.endLine();
    await finishTyping(desk, signal);
    while (!signal?.aborted) {
      for (const line of preview.split("\n")) screen.line(`    ${line}`, diffColour(line, preview));
      screen.line(`  Run ${tool}?`, "bold");
      const prompt = paint(screen.fit(`  ${CHOICES}`), "bold", process.stdout);
      const typed = await terminal.readLine(prompt, { signal });
      if (typeof typed !== "string" && typed.interrupted && !signal?.aborted) desk.interrupt();

      const text = typeof typed === "string" ? typed.trim() : "";
      const line = parseLine(withSlash(text));
      if (line.kind !== "command") return replyIn(text);
      try {
        if (line.name === "approve" || line.name === "reject") {
          return replyByCommand(line.name, line.rest, callId);
        }
        await desk.runCommand(line.name, line.rest);
      } catch (error) {
        screen.aside(messageOf(error), "red");
      }
    }
    return undefined;
  };
  return (question, context) => inTurn(async () => ask(question, context));
}

/** Keys that came before a question are no answer, and neither is the rest of their line. */
async function finishTyping({ terminal, screen }: Desk, signal?: AbortSignal): Promise<void> {
  while ((await terminal.hasKeys()) && !signal?.aborted) {
    screen.line(
      "  Your line is kept for later. End it with Enter, then answer [y]es or no.",
      "dim",
    );
    const typed = await terminal.readLine("  > ", { signal });
    // An answer that came too early would make no sense as a prompt.
    if (typeof typed === "string" && !choiceIn(typed)) terminal.forLater.push(typed);
  }
}

function replyIn(text: string): Reply {
  const choice = choiceIn(text);
  const forSession = choice === "always";
  if (forSession || choice === "yes") return { approved: true, by: userName(), forSession };
  const reason = (!choice && text.replace(/^no?\b[\s,:.]*/i, "")) || undefined;
  return { approved: false, by: userName(), reason };
}

/** Throws if the command names a call other than the one that is being asked about. */
function replyByCommand(name: "approve" | "reject", text: string, callId: string): Reply {
  const number = String(callNumber(callId));
  const [first, more] = splitName(text);
  const rest = first === callId || first === number ? more : text;
  if (name === "approve" ? rest !== "" : rest === text && /^\d+$/.test(first)) {
    throw new Error(`This question is about call ${number}. Type /${name} without a number.`);
  }
  return { approved: name === "approve", by: userName(), reason: rest || undefined };
}

export function userName(): string {
  // A container's user may have no entry in the password file.
  return unlessThrown(() => userInfo().username) ?? "user";
}
