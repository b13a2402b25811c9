/**
 * A server that fails to recognise a call sends it as text, which then looks like an answer.
 * Lesson 11.
 */
import type { Review } from "../../kernel/loop/stops.ts";
import type { Kernel, Part } from "../../kernel/part.ts";
import { textOf } from "../../kernel/record/messages.ts";
import { suggest } from "../../kernel/suggest.ts";
import { items, jsonIn } from "../../schema/loose.ts";
import type {} from "../program.ts";

export const leakedCalls: Part = {
  name: "leaked-calls",
  start: (kernel) => ({ review: noLeakedCall(kernel) }),
};

/** How chat templates mark a call, which shows when a server fails to recognise one. */
const CALL_MARKUP =
  /<tool_call>\s*[{<]|<tool_call>[\w.-]+\s*[<{]|<function=|<invoke name=|\[TOOL_CALLS\]|<[|｜](DSML|tool[_▁]calls?|python_tag)/;

/** Sends back a call that arrived as text. It is not safe to run, and it is not a final answer. */
function noLeakedCall({ tools, all }: Kernel): Review {
  return ({ blocks }, session) => {
    const isWanted = all("isWanted").some((is) => is(textOf(blocks)));
    if (session.root === session && isWanted) return undefined;
    // The model meant to make a call that ends its text. A call in prose or code is an example.
    const text = textOf(blocks)
      .trim()
      .replace(/^```\w*\n([^`]*)```$/, "$1")
      // A small model makes up its own tag.
      .replace(/^<([\w.-]+)>(.*)<\/\1>$/s, "$2")
      .trim();
    const json = /[\]}]$/.test(text) ? text.slice(text.search(/^\[?\s?\{|$(?!\n)/m)) : "";
    const name = /"(?:name|tool)"\s*:\s*"([^"]+)"/.exec(json)?.[1];
    const names = tools.names();
    // With an invented name, only the shape tells a call from data.
    const isCall =
      name && (suggest(name, names).length > 0 || (names.length > 0 && hasCallShape(json)));
    const isBareCall = isCall && /"(arguments|parameters)"\s*:/.test(json);
    if (!isBareCall && !CALL_MARKUP.test(text.replace(/`[^`]*`/g, ""))) return undefined;
    return {
      reason: "model_error",
      detail: "The model keeps writing its calls as text. Check the server's tool-call parser.",
      feedback: "You wrote a tool call as text, so it did not run. Make it as a real tool call.",
    };
  };
}

/** Whether the first JSON object, on one line or many, has no key that a call would not have. */
function hasCallShape(json: string): boolean {
  const [first] = items([jsonIn(json) ?? jsonIn(json.split("\n")[0] ?? "")].flat());
  const known = /^(name|tool|arguments|parameters|id|type|function|tool_calls)$/;
  return first !== undefined && Object.keys(first).every((key) => known.test(key));
}
