/** Nobody runs a command that they have not heard of, so `init` is mentioned where it would help. */
import { existsSync } from "node:fs";
import { isPresent } from "../../platform/repository.ts";
import type { Harness } from "../../session/assemble.ts";
import { CLAUDE_FILES } from "./claude-code.ts";
import { type Config, WORKSPACE_FILE } from "./config.ts";

export function mentionInit(
  { layers }: Config,
  harness: Harness,
  notify: (text: string) => void,
): void {
  const unread = CLAUDE_FILES.find(isPresent);
  const hasSettings = existsSync(WORKSPACE_FILE);
  // `init` names what it translated in a comment. So can a user who wants no more of this notice.
  if (unread && !layers.some(({ text }) => text?.includes(`from ${unread}`))) {
    const wayOut = hasSettings
      ? `Move ${WORKSPACE_FILE} away and run "init", or add the comment "// Nothing from ${unread}".`
      : '"bridle init" translates its rules and hooks.';
    notify(`Bridle does not read ${unread}. ${wayOut}`);
  }
  if (hasSettings || layers.some(({ values }) => values.permissions?.commands?.allow)) return;
  const stop = harness.on("approval_requested", ({ step, tool }) => {
    // A question that a rule asks is wanted, and `init` has nothing for other tools.
    if (step !== "mode" || tool !== "run_command") return;
    notify('"bridle init" writes rules that let everyday commands run without a question.');
    stop();
  });
}
