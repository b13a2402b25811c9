/** Asks the person at the terminal about a call. Anything but a clear yes is a no. */
import { userInfo } from "node:os";
import type { Ask } from "../governance/approval.ts";
import type { Screen } from "./screen.ts";
import { type Colour, paint } from "./style.ts";
import type { Terminal } from "./terminal.ts";

const CHOICES = "[y]es, [a]lways in this session, [N]o, or no with a reason: ";

export function askOn(terminal: Terminal, screen: Screen, interrupt: () => void): Ask {
  return async ({ tool, preview }, { signal }) => {
    screen.endLine();
    await terminal.forgetKeys();
    if (signal?.aborted) return undefined;
    for (const line of preview.split("\n")) screen.line(`    ${line}`, colourOf(line, preview));
    screen.line(`  Run ${tool}?`, "bold");

    const typed = await terminal.readLine(paint(`  ${CHOICES}`, "bold", process.stdout), {
      signal,
    });
    if (typeof typed !== "string" && typed.interrupted && !signal?.aborted) interrupt();
    const answer = typeof typed === "string" ? typed.trim() : "";
    const forSession = /^a(lways)?$/i.test(answer);
    if (forSession || /^y(es)?$/i.test(answer)) {
      return { approved: true, by: userName(), forSession };
    }
    return {
      approved: false,
      by: userName(),
      reason: answer.replace(/^no?\b[\s,:.]*/i, "") || undefined,
    };
  };
}

export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return "user";
  }
}

function colourOf(line: string, preview: string): Colour | undefined {
  if (!preview.startsWith("@@")) return undefined;
  return ({ "+": "green", "-": "red", "@": "dim" } as const)[line.charAt(0)];
}
