/**
 * The link `mode`: which calls need a question, by risk, so that nobody has to list every tool.
 * Lesson 6.
 */
import { subjectOf } from "../../kernel/call/approval.ts";
import { riskOfCall } from "../../kernel/call/links.ts";
import type { Link } from "../../kernel/chain.ts";
import type { Answer } from "../../kernel/outcome.ts";
import type { Hearing, Kernel, Part } from "../../kernel/part.ts";
import type { Event } from "../../kernel/record/events.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { Risk } from "../../kernel/tool.ts";
import type { Driver, Members } from "../program.ts";
import type {} from "../rules/index.ts";

/** From the strictest to the loosest. */
export const MODE_NAMES = ["plan", "careful", "default", "auto"] as const;
export type Mode = (typeof MODE_NAMES)[number];

const MODES: Record<Mode, Record<Risk, Answer["verdict"]>> = {
  plan: { L1: "allow", L2: "deny", L3: "deny" },
  careful: { L1: "allow", L2: "ask", L3: "ask" },
  default: { L1: "allow", L2: "allow", L3: "ask" },
  auto: { L1: "allow", L2: "allow", L3: "allow" },
};

declare module "../../kernel/part.ts" {
  interface Settings {
    readonly mode?: Mode;
  }
}
declare module "../../kernel/record/events.ts" {
  interface SessionStarted {
    mode?: Mode;
  }
  interface Events {
    mode_set: { mode: Mode };
  }
}
declare module "../program.ts" {
  interface Members {
    /**
     * The mode in force. One that is set here is stored. When the session is next opened, the
     * stricter of that and the settings' mode holds.
     */
    mode: Mode;
  }
}

export const modes: Part = {
  name: "modes",
  declares: {
    settings: { mode: { enum: [...MODE_NAMES] } },
    events: ["mode_set", "session_started.mode"],
  },
  start: (kernel) => ({
    lastLink: modeLink,
    onlyReads: (session) => modeOf(kernel, session) === "plan",
    fold: Modes,
    fields: { session_started: (_, session) => ({ mode: session.state.of(Modes).chosen }) },
    members: (driver) => members(kernel, driver),
  }),
};

const VERBS = { allow: "runs", ask: "asks before", deny: "does not run" };

const modeLink: Link<Hearing> = {
  name: "mode",
  waivable: true,
  answer(call) {
    const mode = modeOf(call.kernel, call.session);
    const risk = riskOfCall(call);
    const verdict = MODES[mode][risk];
    const notes = verdict === "ask" ? { isGeneral: true, wayOut: wayOut(call) } : undefined;
    return { verdict, reason: `mode "${mode}" ${VERBS[verdict]} ${risk} calls`, notes };
  },
};

function wayOut(call: Hearing): string {
  const command = subjectOf(call.kernel, call);
  return command
    ? `add ${JSON.stringify(command)} to permissions.commands.allow in the settings`
    : `add "${call.name}" to permissions.allowTools in the settings`;
}

class Modes {
  /** The mode that the journal has. */
  stored?: Mode;
  /** A mode that was set in this process. */
  chosen?: Mode;

  apply(event: Event): void {
    if (event.type === "session_started" || event.type === "mode_set") this.stored = event.mode;
  }
}

/** A session that was reopened must not become looser because nobody repeated its mode. */
function modeOf({ settings }: Kernel, { root }: SessionRecord): Mode {
  const { mode: configured = "default" } = settings;
  const { chosen, stored } = root.state.of(Modes);
  return chosen ?? MODE_NAMES.find((mode) => mode === stored || mode === configured) ?? configured;
}

/** It holds at once, and is stored along with the session's next event. */
export function chooseMode(session: SessionRecord, mode: Mode): void {
  session.state.of(Modes).chosen = mode;
  session.deferred.push(() => storeMode(session));
}

function storeMode(session: SessionRecord): void {
  const { chosen, stored } = session.state.of(Modes);
  if (chosen && chosen !== stored) session.emit({ type: "mode_set", mode: chosen });
}

function members(kernel: Kernel, { record, soon }: Driver): Pick<Members, "mode"> {
  return {
    get mode() {
      return modeOf(kernel, record);
    },
    set mode(mode) {
      if (!MODE_NAMES.includes(mode)) throw new Error(`The modes are: ${MODE_NAMES.join(", ")}.`);
      if (record.root !== record)
        throw new Error("A sub-agent has its parent's mode. Set it there.");
      chooseMode(record, mode);
      soon(() => record.state.started && record.runDeferred());
    },
  };
}
