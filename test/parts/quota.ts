/** Denies a call once its tool has started as often as its `quota` allows in one session. */
import type { Part } from "../../src/kernel/part.ts";
import type { Event } from "../../src/kernel/record/events.ts";

declare module "../../src/kernel/tool.ts" {
  interface Tool<Input> {
    readonly quota?: number;
  }
}

class Starts {
  readonly byTool = new Map<string, number>();

  apply(event: Event): void {
    if (event.type !== "call_started") return;
    this.byTool.set(event.tool, (this.byTool.get(event.tool) ?? 0) + 1);
  }
}

export const quota: Part = {
  name: "quota",
  declares: { tool: { quota: { type: "integer", minimum: 1 } } },
  start: () => ({
    fold: Starts,
    link: {
      name: "quota",
      answer({ tool, session }) {
        const used = session.root.state.of(Starts).byTool.get(tool.name) ?? 0;
        if (used < (tool.quota ?? Infinity)) return undefined;
        return { verdict: "deny", reason: `it has had its ${tool.quota} calls in this session` };
      },
    },
  }),
};
