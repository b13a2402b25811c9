/**
 * Where a session's text has come from: which tools' output it has had, and which destinations a
 * trusted source has named. It is part of the fold, so it outlasts a compaction and a restart. It
 * holds sets and not texts, so asking it costs the same however long the session is.
 */

import type { Event } from "../../kernel/record/events.ts";
import { questionOf } from "../../kernel/record/life.ts";
import type { State } from "../../kernel/record/state.ts";
import { destinationOf, valuesIn } from "./destinations.ts";

declare module "../../kernel/record/events.ts" {
  interface Events {
    /** Output came from the `untrusted` source, or a trusted one `vouched` for these destinations. */
    flow_noted: { untrusted?: string; vouched?: readonly string[] };
  }
  interface Question {
    /** Where the call sends something. A yes vouches for these for the rest of the session. */
    readonly destinations?: readonly string[];
  }
}

/** The source of text that came with a prompt, but that the user did not write. */
export const ATTACHMENT = "the attached text";

export class Flow {
  /** Every source of output. Today's rules may distrust one that was trusted when it ran. */
  readonly sources = new Set<string>();
  /** The sources that were untrusted when they gave their output. */
  readonly untrusted = new Set<string>();
  readonly #vouched = new Set<string>();

  isVouchedFor(value: string): boolean {
    const destination = destinationOf(value);
    return destination !== undefined && this.#vouched.has(destination.key);
  }

  apply(event: Event, { open }: State): void {
    switch (event.type) {
      case "run_started":
        // A sub-agent's prompt was written by a model.
        if (event.agent === undefined) this.#vouch(valuesIn(event.prompt));
        if (event.attachment) this.sources.add(ATTACHMENT);
        break;
      case "approval_answered":
        // A person who changes the input has not said yes to the question that was shown.
        if (!event.approved || event.input) break;
        this.#vouch(questionOf(open.get(event.callId)?.life)?.destinations ?? []);
        break;
      case "call_finished":
        if (event.status !== "refused") this.sources.add(event.tool);
        break;
      case "flow_noted":
        if (event.untrusted) this.untrusted.add(event.untrusted);
        this.#vouch(event.vouched ?? []);
    }
  }

  #vouch(values: readonly string[]): void {
    for (const value of values) {
      const destination = destinationOf(value);
      if (destination) this.#vouched.add(destination.key);
    }
  }
}
