/**
 * Where one call stands. Each stage holds only its own data, and `move` is the only way from one
 * stage to the next. A call that has finished has no stage, since it is no longer open.
 *
 *   queued ──▶ proposed ──▶ waiting ⇄ approved ──▶ started
 *                  │           └────▶ rejected        ▲
 *                  └──────────────────────────────────┘
 *
 * Lesson 6.
 */
import type { Event, EventOf, Proposer, Question } from "./events.ts";

/** A call that has no outcome yet. */
export interface OpenCall {
  readonly id: string;
  readonly name: string;
  readonly by: Proposer;
  readonly parent?: string;
  readonly agent?: string;
  readonly ownId?: boolean;
  /** Whether it runs inside its `parent`, and gives that call its outcome. */
  readonly isInner?: boolean;
  arguments: string;
  life: Life;
}

/** A call keeps its `start` even if it is asked about again, because the tool may have run. */
export type Life = { readonly start?: Start } & (
  | { readonly stage: "queued" | "proposed" }
  | { readonly stage: "waiting"; readonly question: Question }
  | { readonly stage: "approved"; readonly approval: Approval }
  | { readonly stage: "rejected"; readonly by: string; readonly reason?: string }
  | { readonly stage: "started"; readonly start: Start; readonly approval?: Approval }
);

type Start = Pick<EventOf<"call_started">, "risk" | "idempotent" | "at">;

interface Approval {
  readonly question: Question;
  readonly at: number;
  /** Set if the person wrote the input, in place of the proposed one. */
  readonly isChanged: boolean;
}

/** The stages in which each event may happen. Nothing but its ending follows a rejection. */
const LEGAL: Partial<Record<Event["type"], readonly Life["stage"][]>> = {
  call_proposed: ["queued"],
  approval_requested: ["proposed", "waiting", "approved", "started"],
  approval_answered: ["waiting", "approved"],
  call_postponed: ["waiting", "approved", "started"],
  call_started: ["proposed", "waiting", "approved", "started"],
};

/** Throws if a live event makes an illegal move. A stored event has happened, legal or not. */
export function move(life: Life, event: Event, isLive: boolean): Life {
  if (isLive && LEGAL[event.type]?.includes(life.stage) === false) {
    throw new Error(`${event.type} cannot happen to a call that is ${life.stage}`);
  }
  const { start } = life;
  switch (event.type) {
    case "approval_requested": {
      const { type, session, at, agent, seq, ...question } = event;
      return { stage: "waiting", question, start };
    }
    case "approval_answered":
      return answered(life, event);
    case "call_postponed": {
      const question = questionOf(life);
      return question ? { stage: "waiting", question } : life;
    }
    case "call_started":
      return { stage: "started", start: event, approval: approvalOf(life) };
    default:
      return life;
  }
}

function answered(life: Life, answer: EventOf<"approval_answered">): Life {
  const { approved, by, reason, at, input, preview = JSON.stringify(input) } = answer;
  const { start } = life;
  const asked = questionOf(life);
  if (!approved) return { stage: "rejected", by, reason, start };
  if (!asked) return life;
  // If the call comes to wait again, its question must show what would now run.
  const { callId, tool, step } = asked;
  const question = input ? { callId, tool, input, step, reason: asked.reason, preview } : asked;
  const isChanged = input !== undefined || approvalOf(life)?.isChanged === true;
  return { stage: "approved", approval: { question, at, isChanged }, start };
}

export function approvalOf(life: Life | undefined): Approval | undefined {
  return life && "approval" in life ? life.approval : undefined;
}

/** The question that is open, or that a person said yes to. */
export function questionOf(life: Life | undefined): Question | undefined {
  return life?.stage === "waiting" ? life.question : approvalOf(life)?.question;
}

/** Whether the call is the session's own, and not part of a sub-agent's work or of another call. */
export function isOwn(call: OpenCall): boolean {
  return call.agent === undefined && !call.isInner;
}

/** Whether the call can still run after a crash: by `resume`, or by a person's approval. */
export function isResumable(call: OpenCall): boolean {
  return isOwn(call) && (call.by === "model" || questionOf(call.life) !== undefined);
}
