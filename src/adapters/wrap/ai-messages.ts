/**
 * Vercel's `ai` keeps its approvals in the messages, where an old yes stays for good. So an answer
 * counts only for the latest call with its id, and only until that call has a result.
 */

interface Answer {
  approved?: boolean;
  reason?: string;
  /** Whether the call has had its result. */
  isSpent?: boolean;
}

interface Part extends Answer {
  readonly type: string;
  readonly toolCallId: string;
  readonly approvalId?: string;
  /** Set on a request that the program answered, and not a person. */
  readonly isAutomatic?: boolean;
}

/** Whether the loop is being resumed with a person's yes to this call. */
export function isApprovedIn(messages: readonly object[], callId: string): boolean {
  const isResumed = partsOf(messages.slice(-1)).some(({ approvalId }) => approvalId);
  const answer = isResumed ? answersIn(messages).get(callId) : undefined;
  return answer?.approved === true && !answer.isSpent;
}

/** What a person said about the latest call with each id. */
export function answersIn(messages: readonly object[]): Map<string, Answer> {
  const byCall = new Map<string, Answer>();
  const byApproval = new Map<string | undefined, Answer | undefined>();
  for (const { type, toolCallId, approvalId, approved, reason, isAutomatic } of partsOf(messages)) {
    if (type === "tool-call") byCall.set(toolCallId, {});
    if (type === "tool-approval-request" && !isAutomatic) {
      byApproval.set(approvalId, byCall.get(toolCallId));
    }
    if (type === "tool-result") Object.assign(byCall.get(toolCallId) ?? {}, { isSpent: true });
    if (type === "tool-approval-response") {
      Object.assign(byApproval.get(approvalId) ?? {}, { approved, reason });
    }
  }
  return byCall;
}

function partsOf(messages: readonly { content?: unknown }[]): Part[] {
  return messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
}
