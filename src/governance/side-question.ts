/** Asks a model something outside any session's conversation, such as for a summary. */
import type { Model } from "../kernel/loop/model.ts";
import { type Message, textOf, type Usage } from "../kernel/record/messages.ts";

/** One question, and its whole answer. */
export async function complete(
  model: Model,
  text: string,
  { system = "", signal }: { system?: string; signal?: AbortSignal } = {},
): Promise<{ text: string; usage?: Usage }> {
  const messages: Message[] = [{ role: "user", text }];
  const turn = await model.stream({ system, messages, tools: [], signal }, () => {});
  return { text: textOf(turn.blocks), usage: turn.usage };
}
