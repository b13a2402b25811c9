/** Puts sessions around a kernel. The result is what a program holds: the `Harness`. */
import type { Harness } from "../governance/program.ts";
import { Emitter } from "../kernel/emitter.ts";
import { createKernel } from "../kernel/kernel.ts";
import { toolsFor } from "../kernel/loop/ask-model.ts";
import type { Kernel, Options, Part } from "../kernel/part.ts";
import type { Event } from "../kernel/record/events.ts";
import type { Opener } from "../kernel/record/record.ts";
import type { Tool } from "../kernel/tool.ts";
import { COUNT } from "../schema/shapes.ts";
import type { Journal } from "./journal.ts";
import { Ids } from "./own-ids.ts";
import { Ownership } from "./owner.ts";
import type { Session } from "./session.ts";
import { type SessionOptions, Sessions } from "./sessions.ts";
import { type Pending, pendingIn, Since, unfinishedIn } from "./unsettled.ts";
import { SetAside } from "./waiting.ts";

export type { Harness };

declare module "../governance/program.ts" {
  interface Harness extends Pick<Session, "call" | "run"> {
    /** Opens a session, or returns the one of that name that is open. */
    session(name?: string, options?: SessionOptions): Session;
    /** Every call that waits, the oldest first. With a journal, that includes other processes'. */
    pending(): Promise<Pending[]>;
    /** The sessions that a crash left in the middle of a call or a run. `resume` carries one on. */
    unfinished(): Promise<string[]>;
    /** The tools that a role may call. The default is the role in the settings. */
    offered(role?: string): readonly Tool[];
    close(): Promise<void>;
  }
}
declare module "../kernel/part.ts" {
  interface Options {
    readonly journal?: Journal;
  }
  interface Settings {
    /** For one run. */
    readonly deadlineMs?: number;
  }
}

declare module "../kernel/record/events.ts" {
  interface CallProposed {
    /** For a call of a sub-agent's own sub-agent, the name of the first. */
    parentAgent?: string;
  }
}

/** The words and the state that sessions need, declared as any part declares its own. */
const sessionPart: Part = {
  name: "session",
  declares: {
    options: ["journal"],
    settings: { deadlineMs: COUNT },
    events: ["call_set_aside", "principal_changed"],
  },
  start: () => ({
    fold: [Ids, SetAside, Ownership, Since],
    fields: { call_proposed: (_, { lineage }) => ({ parentAgent: lineage.slice(1).at(-2)?.name }) },
  }),
};

export function withSessions(parts: readonly Part[]): Part[] {
  return [...parts, sessionPart];
}

/** Throws for a programmer's mistake, such as a setting that none of `parts` declares. */
export function assemble(parts: readonly Part[], options: Options = {}): Harness {
  const kernel = createKernel(options, withSessions(parts));
  const listeners = new Emitter<Event>();
  const sessions = new Sessions(kernel, listeners);
  const harness: Harness = {
    get model() {
      return kernel.model;
    },
    set model(model) {
      kernel.model = model;
    },
    tools: kernel.tools,
    on: (type, listener) => listeners.on(type, listener),
    session: (name = "default", given = {}) => sessions.open(name, given),
    call: (...args) => harness.session().call(...args),
    run: (...args) => harness.session().run(...args),
    pending: () => pendingIn(kernel, sessions),
    unfinished: () => unfinishedIn(kernel, sessions),
    offered: (role) => toolsFor(kernel, sessions.scratch({ role } as Opener)),
    close: () => close(kernel, sessions),
  };
  for (const join of kernel.all("join")) join(harness);
  for (const ready of kernel.all("ready")) ready();
  return harness;
}

async function close({ all }: Kernel, sessions: Sessions): Promise<void> {
  try {
    await sessions.closeAll();
  } finally {
    await Promise.all(all("close").map((closePart) => closePart()));
  }
}
