/**
 * A model does not know when to give up, and some turns only look like answers. These are the
 * standard reasons to stop a run and to send a turn back; the loop is given them and knows none.
 */

import { callsOf, textOf } from "../session/messages.ts";
import type { Review, Stop } from "./loop.ts";

export function turnCap(most: number): Stop {
  const detail = `The run reached ${most} turns. Prompt again to go on, or raise "maxTurns".`;
  return ({ run }) => (run && run.turns >= most ? { reason: "max_turns", detail } : undefined);
}

/** Sends back a turn that was cut off, refused or empty. */
export const wholeTurn: Review = ({ finish, blocks }) => {
  if (finish === "refused") {
    return { reason: "model_error", detail: "The provider refused to complete the turn." };
  }
  if (finish === "cut") {
    const detail = 'The turn was cut off at the token limit. Raise "maxOutputTokens".';
    const feedback = "Your turn was cut off, so none of its calls ran. Take smaller steps.";
    return { reason: "truncated", detail, ...(callsOf(blocks).length > 0 && { feedback }) };
  }
  if (textOf(blocks) !== "") return undefined;
  const feedback = "Your turn was empty. Call a tool, or give your answer.";
  return { reason: "model_error", detail: "The model keeps sending empty turns.", feedback };
};

/** How chat templates mark a call, which shows when a server fails to recognise one. */
const CALL_MARKUP =
  /<tool_call>\s*[{<]|<tool_call>[\w.-]+\s*[<{]|<function=|<invoke name=|\[TOOL_CALLS\]|<[|｜](DSML|tool[_▁]calls?|python_tag)/;

/** Sends back a call that arrived as text. Running it would be a guess, and it is no answer. */
export function noLeakedCall(isTool: (name: string) => boolean): Review {
  return ({ blocks }) => {
    // A call that is the whole answer, or its last lines, is meant. One in prose or code is an example.
    const text = textOf(blocks)
      .trim()
      .replace(/^```\w*\n([^`]*)```$/, "$1")
      .trim();
    const json = /[\]}]$/.test(text) ? text.slice(text.search(/^\[?\s?\{|$(?!\n)/m)) : "";
    const name = /"(?:name|tool)"\s*:\s*"([^"]+)"/.exec(json)?.[1];
    const isBareCall = name && isTool(name) && /"(arguments|parameters)"\s*:/.test(json);
    if (!isBareCall && !CALL_MARKUP.test(text.replace(/`[^`]*`/g, ""))) return undefined;
    return {
      reason: "model_error",
      detail: "The model keeps writing its calls as text. Check the server's tool-call parser.",
      feedback: "You wrote a tool call as text, so it did not run. Make it as a real tool call.",
    };
  };
}
