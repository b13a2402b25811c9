/**
 * Shell commands. A tool declares its command line, and this part reads it as a shell would: the
 * command rules judge each program in it, and the path rules each path. Lesson 7.
 */
import type { Call } from "../../kernel/call/call.ts";
import type { Part } from "../../kernel/part.ts";
import { LIST, only } from "../../schema/shapes.ts";
import { accessOf, exampleAccess, rulesOf } from "../rules/index.ts";
import { commandRules, parsedRules, rulesFor } from "./link.ts";
import { commandOf, isPreApproved } from "./reading.ts";

export { parseCommandPattern } from "./command-patterns.ts";
export * from "./link.ts";
export * from "./reading.ts";

/** Each command is matched against every rule, and this many take about a second to read. */
const RULES = { ...LIST, maxItems: 50_000 };

export const commands: Part = {
  name: "commands",
  declares: {
    access: ["command"],
    rules: { commands: only({ deny: RULES, ask: RULES, allow: RULES }) },
  },
  start: (kernel) => ({
    ready: () => rulesOf(kernel).forEach(parsedRules),
    link: commandRules,
    touches: (call) => commandOf(call)?.targets ?? [],
    subject: (call) => accessOf(kernel, call).command,
    preview: (call, text) => preview(call, accessOf(kernel, call).command) ?? text,

    // A command counts as L2 if allow rules wholly cover it. Where there is a sandbox, that decides.
    rate(call, risk) {
      const reading = risk === "L3" && commandOf(call);
      if (!reading || reading.isConfined !== undefined) return risk;
      return isPreApproved(call, rulesFor(call, "allow")) ? "L2" : risk;
    },
    leastRisk(tool, session) {
      const hasAllowRules = rulesOf(kernel, session).some((set) => set.commands?.allow?.length);
      return hasAllowRules && exampleAccess(tool).command !== undefined ? "L2" : undefined;
    },
  }),
};

/** A command line as it is, followed by the other arguments. */
function preview({ input }: Call, command: string | undefined): string | undefined {
  if (command === undefined) return undefined;
  const entries = Object.entries(input);
  const shown = entries.find(([, value]) => value === command);
  const others = entries.filter((entry) => entry !== shown);
  if (others.length === 0) return command;
  return `${command}\n\nWith ${JSON.stringify(Object.fromEntries(others))}`;
}
