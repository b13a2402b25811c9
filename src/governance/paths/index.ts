/**
 * The links `sensitive_paths` and `path_rules`, which judge each path that a call would touch. They
 * are two entries in the list of parts, because the first must speak before any other link.
 * Lesson 7.
 */
import type { Link } from "../../kernel/chain.ts";
import type { Hearing, Part } from "../../kernel/part.ts";
import { LIST, only } from "../../schema/shapes.ts";
import { onlyReads, rulesOf } from "../rules/index.ts";
import { folderOf } from "./anchor.ts";
import { pathRulesOf, targetsOf } from "./footprint.ts";
import { reachOf } from "./reach.ts";
import { checkSession, checkTool, folderToRecord } from "./workspace.ts";

export * from "./anchor.ts";
export * from "./footprint.ts";
export * from "./glob.ts";
export * from "./mentions.ts";
export * from "./paths.ts";
export * from "./places.ts";
export * from "./reach.ts";

/** The rules that nobody can switch off. */
export const sensitivePaths: Part = {
  name: "sensitive-paths",
  start: () => ({ link: pathLink("sensitive_paths", "sensitive") }),
};

const RESTRICTIONS = { deny: LIST, readOnly: LIST, writable: LIST };

/** The user's rules. */
export const paths: Part = {
  name: "paths",
  declares: {
    tool: { access: "function" },
    access: ["reads", "writes", "mentions"],
    rules: { paths: only(RESTRICTIONS) },
    generalRules: { paths: only({ ...RESTRICTIONS, roots: LIST }) },
    options: ["places"],
    events: ["session_started.folder"],
  },
  start: (kernel) => ({
    link: pathLink("path_rules", "forbidden"),
    admit: (tool) => checkTool(tool, kernel.options.places),
    fields: { session_started: () => ({ folder: folderToRecord(kernel) }) },
    // A service may run in a new folder after each release. With no file tools, that is no matter.
    opens(session) {
      if (kernel.tools.list().some(folderOf)) checkSession(session, kernel.options.places);
    },
    lend: ({ session }) =>
      reachOf(kernel.options.places, () => ({
        sets: session.lineage.map((each) => rulesOf(kernel, each)),
        onlyReads: onlyReads(kernel, session),
      })),
  }),
};

const IF_TEXT = `. If that is no path, the user can list its argument under "text" in the settings`;

function pathLink(name: string, check: "sensitive" | "forbidden"): Link<Hearing> {
  return {
    name,
    answer(call) {
      const doubts = new Map<string, string>();
      for (const target of call.tool.access ? targetsOf(call) : []) {
        const problem = pathRulesOf(call)[check](target);
        if (!problem) continue;
        const reason = problem + (target.isMention ? IF_TEXT : "");
        if (!target.isDoubtful) return { verdict: "deny", reason };
        doubts.set(target.path, problem);
      }
      if (doubts.size === 0) return undefined;
      const reason = `an argument may be only text, but as a path, ${[...doubts.values()].join(", and ")}`;
      return { verdict: "ask", reason: reason + IF_TEXT, notes: { about: [...doubts.keys()] } };
    },
  };
}
