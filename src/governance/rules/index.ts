/**
 * The setting `permissions`, and what the parts that judge by it have in common. It judges nothing
 * itself. Each of those parts declares its own lists, so a list that nobody enforces is refused.
 * Lesson 5.
 */
import { checkSettings } from "../../kernel/declarations.ts";
import type { Kernel, Part } from "../../kernel/part.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { Risk, Tool } from "../../kernel/tool.ts";
import { only, TEXT } from "../../schema/shapes.ts";
import type { JsonObject } from "../../schema/values.ts";
import type {} from "../program.ts";
import { idleRules } from "./idle.ts";
import type { Permissions } from "./permissions.ts";

export * from "./access.ts";
export * from "./idle.ts";
export * from "./path-spelling.ts";
export * from "./permissions.ts";
export * from "./wildcard.ts";

declare module "../../kernel/part.ts" {
  interface Settings {
    /** If there are several sets of rules, all of them apply. */
    readonly permissions?: Permissions | readonly Permissions[];
  }
  interface Options {
    /** Set it if rules may name tools that are not there. Otherwise each such rule gets a notice. */
    readonly allowIdleRules?: boolean;
  }
  interface Declarations {
    /** A JSON Schema for each list in a set of rules. */
    readonly rules?: JsonObject;
    /** Replaces some of `rules` in the general set, which unlike a role's may widen access. */
    readonly generalRules?: JsonObject;
    /** The keys of what a tool's `access` returns. */
    readonly access?: readonly string[];
  }
  interface Hooks {
    /** More sets of rules for a session. Without one, all that any session could have. */
    moreRules?(session?: SessionRecord): readonly Permissions[];
    /** Whether a session may make no call above L1. */
    onlyReads?(session: SessionRecord): boolean;
    /** The lowest risk that a call of this tool could have, if that may be below the tool's own. */
    leastRisk?(tool: Tool, session: SessionRecord): Risk | undefined;
  }
}

export const rules: Part = {
  name: "rules",
  declares: { settings: { permissions: true }, options: ["allowIdleRules"] },
  start({ parts, settings, options, tools }) {
    const schema = oneOrMore(listsOf(parts, "general"));
    checkSettings({ permissions: schema }, { permissions: settings.permissions });
    return { notices: () => (options.allowIdleRules ? [] : idleRules(settings, tools.list())) };
  },
};

/** The sets of rules that one session has of its own. Without one, all that any could have. */
export function rulesOf({ settings, all }: Kernel, session?: SessionRecord): Permissions[] {
  const sets = ([] as Permissions[]).concat(settings.permissions ?? []);
  for (const more of all("moreRules")) sets.push(...more(session));
  return sets;
}

/** Whether the session, or one of its parents, may make no call above L1. */
export function onlyReads({ all }: Kernel, { lineage }: SessionRecord): boolean {
  return all("onlyReads").some((isSo) => lineage.some(isSo));
}

/** The schema of each list that these parts judge by. */
export function listsOf(parts: readonly Part[], set: "general" | "role"): JsonObject {
  const lists = parts.map(({ declares }) => declares?.rules);
  const wider = set === "general" ? parts.map(({ declares }) => declares?.generalRules) : [];
  return Object.assign({}, ...lists, ...wider);
}

/** A file has one set of rules, and a program may pass several. */
export function oneOrMore(lists: JsonObject): JsonObject {
  const set = only({ ...lists, source: TEXT });
  return { anyOf: [set, { type: "array", items: set }] };
}
