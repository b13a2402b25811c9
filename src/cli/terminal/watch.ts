/**
 * Events say that a call started and how it ended, but not what it printed on the way or what it
 * changed. A tool knows both, as its `soFar` and its `preview`. This keeps them for the screen.
 */

import type { Mask } from "../../governance/secrets/index.ts";
import type { Tool, ToolContext } from "../../kernel/tool.ts";
import { toWholeWord } from "../../schema/words.ts";

/** Both are masked. */
export interface Work {
  readonly diff?: string;
  readonly soFar?: () => string;
}

/** The same tool, which also puts its work in `byCall`. */
export function watched(tool: Tool, byCall: Map<string, Work>, mask: Mask): Tool {
  return {
    ...tool,
    async run(input, context) {
      // An undo says in its result what it has put back.
      const diff = tool.undoFor ? undefined : await tool.preview?.(input);
      if (diff) byCall.set(context.callId, { diff: mask(diff) });
      const soFar: ToolContext["soFar"] = (output) => {
        context.soFar(output);
        // The output may stop in the middle of a secret.
        byCall.set(context.callId, { soFar: () => settled(mask(output())) });
      };
      return tool.run(input, { ...context, soFar });
    },
  };
}

/** The last word may be the first half of a secret, unless it is a percentage or a row of dots. */
function settled(output: string): string {
  const whole = toWholeWord(output);
  return /^(\d{1,3}%)?[^\p{L}\p{N}]*$/u.test(output.slice(whole.length)) ? output : whole;
}
