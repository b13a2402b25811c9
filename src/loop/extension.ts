/**
 * The seams by which anything is added to a harness. MCP, hooks, skills, memory, sub-agents and
 * retrieval are each made of these and nothing else, which is why the kernel knows none of them.
 */
import type { Harness } from "../harness.ts";
import type { CallView, Step } from "../kernel/pipeline.ts";
import type { Allowance, Tool } from "../kernel/tool.ts";
import type { SessionView } from "../session/record.ts";
import type { Review, Stop } from "./loop.ts";
import type { ModelInput } from "./model.ts";

export interface Extension {
  readonly tools?: readonly Tool[];
  /** They run after the gate and before the permission chain. A changed input is checked again. */
  readonly steps?: readonly AddedStep[];
  /** A part of the system prompt. It is read once for each session. */
  readonly prompt?: string;
  /** Asked before each request to the model, and may end the run. */
  readonly stop?: Stop<SessionView>;
  /** Checks a final answer. */
  readonly review?: Review;
  /** A text to put before the model along with a prompt. */
  brief?(prompt: string, allowance: Allowance): Promise<string | undefined>;
  /** Narrows the tools that the model is offered for a turn. It grants and forbids nothing. */
  offer?(tools: readonly Tool[], input: Omit<ModelInput, "tools">): readonly Tool[];
  start?(harness: Harness): void;
  close?(): void | Promise<void>;
}

export type AddedStep = Step<CallView>;
