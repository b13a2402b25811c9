/**
 * What was read must not steer what is done. This part assumes that a model obeys whatever it reads,
 * and so it does not look for suspicious phrases. It tracks where text came from, and where calls go.
 * Lesson 20.
 */
import type { Part } from "../../kernel/part.ts";
import { LIST, SWITCH } from "../../schema/shapes.ts";
import { flowLink, shownDestinations } from "./link.ts";
import { noteFlow } from "./note.ts";
import { allRulesOf, untrustedSource } from "./sources.ts";
import { Flow } from "./state.ts";

export { DELEGATES } from "./link.ts";
export { Flow } from "./state.ts";

declare module "../../kernel/tool.ts" {
  interface ToolContext {
    /** Where the session has read untrusted text, if it has. A tool that stores text should keep this. */
    readonly untrustedSource: string | undefined;
    /** Declares that this output holds untrusted text, such as text that was stored with a source. */
    markUntrusted(source: string): void;
  }
}

export const flow: Part = {
  name: "flow",
  declares: {
    tool: { untrusted: SWITCH, vouches: SWITCH, access: "function" },
    access: ["sends"],
    rules: { untrusted: LIST, destinations: LIST },
    events: ["flow_noted"],
  },
  start: (kernel) => ({
    fold: Flow,
    link: flowLink,
    result: noteFlow(kernel),
    question(call, question) {
      const destinations = shownDestinations(kernel, call, question);
      return destinations.length > 0 ? { destinations } : {};
    },
    lend: ({ id, session }) => ({
      untrustedSource: untrustedSource(kernel, session, allRulesOf(kernel, session)),
      markUntrusted(untrusted) {
        if (session.state.open.has(id)) session.emit({ type: "flow_noted", untrusted });
      },
    }),
  }),
};
