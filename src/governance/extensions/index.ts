/**
 * The public way to add to a harness. MCP, hooks, skills, memory, sub-agents and retrieval are each
 * an `Extension`. One is outside code, so it gets copies and views where a part gets the real thing.
 * Lesson 15.
 */
import { systemClock, within } from "../../kernel/clock.ts";
import type { ModelInput } from "../../kernel/loop/model.ts";
import type { Later, Review, Stop } from "../../kernel/loop/stops.ts";
import type { Kernel, Part } from "../../kernel/part.ts";
import type { SessionRecord, SessionView } from "../../kernel/record/record.ts";
import type { Tool, ToolContext } from "../../kernel/tool.ts";
import { notAsync } from "../errors.ts";
import type { Harness } from "../program.ts";
import { added } from "./added.ts";
import type { AddedStep } from "./view.ts";

export type { AddedStep, CallView } from "./view.ts";

export interface Extension {
  readonly tools?: readonly Tool[];
  /** They run after the gate and before the permission chain. A changed input is checked again. */
  readonly steps?: readonly AddedStep[];
  /** A part of the system prompt. It is read once for each session. */
  readonly prompt?: string;
  /** Narrows the tools that the model is offered for a turn. It grants and forbids nothing. */
  offer?(tools: readonly Tool[], input: Omit<ModelInput, "tools">): readonly Tool[];
  /** Asked before each request to the model, and may end the run. */
  readonly stop?: Later<Stop<SessionView>>;
  /** Checks a final answer. */
  readonly review?: Later<Review>;
  /** A text to put before the model along with a prompt. */
  brief?(prompt: string, allowance: Allowance): Promise<string | undefined>;
  start?(harness: Harness): void;
  close?(): void | Promise<void>;
}

/** What a session may read, and how much of it a model may be shown. Other parts lend both. */
export type Allowance = Pick<ToolContext, keyof ToolContext & ("mayRead" | "maxOutput")>;

declare module "../../kernel/part.ts" {
  interface Options extends Pick<Extension, "steps" | "prompt"> {
    readonly extensions?: readonly Extension[];
  }
}

export const extensions: Part = {
  name: "extensions",
  declares: { options: ["extensions", "steps", "prompt"] },
  start(kernel) {
    const { options } = kernel;
    const all = options.extensions ?? [];
    const steps = [options, ...all].flatMap((each) => each.steps ?? []);
    const starts: unknown[] = [];
    return {
      input: steps.map((step) => added(step, kernel)),
      skipsTrials: steps.length > 0,
      prompt: () =>
        [options, ...all].flatMap(({ prompt }) => (prompt?.trim() ? prompt : [])).join("\n\n"),
      offer: all.flatMap((each) => (each.offer ? offerOf(each) : [])),
      stop: all.flatMap(({ stop }) => stop ?? []),
      review: all.flatMap(({ review }) => (review ? ofFinalAnswer(review) : [])),
      brief: (session, prompt) => briefs(kernel, session, prompt),
      join(harness) {
        for (const tool of all.flatMap(({ tools }) => tools ?? [])) harness.tools.register(tool);
        for (const each of all) starts.push(each.start?.(harness));
        // A `start` that is async and rejects must not end the process. `close` reports it.
        void Promise.allSettled(starts);
      },
      close: () => closeAll(kernel, starts),
    };
  },
};

function offerOf(extension: Extension): (input: ModelInput) => readonly Tool[] {
  return ({ tools, ...input }) =>
    notAsync("offer()", extension.offer?.(tools as Tool[], input)) ?? (tools as Tool[]);
}

/** Applies a review to the answer that the user gets, and not to a sub-agent's. */
function ofFinalAnswer(review: Later<Review>): Later<Review> {
  return (turn, session) => (session.root === session ? review(turn, session) : undefined);
}

async function briefs(kernel: Kernel, session: SessionRecord, prompt: string): Promise<string[]> {
  const briefers = (kernel.options.extensions ?? []).filter(({ brief }) => brief);
  if (briefers.length === 0) return [];
  const noCall = { id: "", name: "", arguments: "", by: "user", session } as const;
  const allowance = Object.assign({}, ...kernel.all("lend").map((lend) => lend(noCall)));
  const texts = await Promise.all(briefers.map(async (each) => each.brief?.(prompt, allowance)));
  return texts.flatMap((text) => (text ? session.shown(text) : []));
}

/** How long `close` waits for the extensions. It is more than a hook gets by default. */
const CLOSE_MS = 90_000;

/** Closes every extension, even if one of them fails to. Then rejects with the first error. */
async function closeAll({ options }: Kernel, starts: readonly unknown[]): Promise<void> {
  const { extensions = [], clock } = options;
  const closing = [...starts, ...extensions.map(async (each) => each.close?.())];
  const all = Promise.allSettled(closing).then(() => Promise.all(closing));
  await within(clock ?? systemClock, CLOSE_MS, undefined, all);
}
