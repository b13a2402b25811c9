/**
 * The scripted model of part one, behind a Chat Completions server on this machine. It is as strict
 * as a real provider about calls and their results, and it keeps every request for the checker.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { fields, items, jsonIn } from "../../../src/schema/loose.ts";
import type { JsonObject } from "../../../src/schema/values.ts";

export interface Exchange {
  readonly request: JsonObject;
  readonly response: JsonObject;
  /** Why the request was refused, if it was. */
  readonly problem?: Problem;
}

interface Problem {
  /** The rule of stage 2 that the request breaks. */
  readonly rule: string;
  readonly text: string;
}

export interface ModelServer {
  /** The flags that point a harness at this server. */
  readonly flags: string[];
  close(): void;
}

const PATH = "/v1/chat/completions";

export async function startModel(
  onExchange: (exchange: Exchange) => void,
  name = "scripted",
): Promise<ModelServer> {
  const server = createServer(async (incoming, outgoing) => {
    // A program can be killed in the middle of a request.
    const request = fields(jsonIn(await text(incoming).catch(() => "")));
    if (incoming.method !== "POST" || incoming.url !== PATH) {
      const wrong = `Your program sent a ${incoming.method} to ${incoming.url}. Send a POST to ${PATH}. The value of --base-url already ends in /v1.`;
      const response = { error: { message: wrong } };
      onExchange({ request, response, problem: { rule: "2.2", text: wrong } });
      outgoing.writeHead(404, { "content-type": "application/json" }).end(JSON.stringify(response));
      return;
    }
    const messages = items(request.messages);
    const problem = problemWith(messages, incoming.headers["content-type"]);
    const response = problem
      ? { error: { message: problem.text } }
      : completion(nextTurn(messages));
    onExchange({ request, response, problem });
    const streams = request.stream === true && !problem;
    const body = JSON.stringify(response);
    outgoing.writeHead(problem ? 400 : 200, {
      "content-type": streams ? "text/event-stream" : "application/json",
      connection: "close",
    });
    outgoing.end(streams ? `data: ${JSON.stringify(chunkOf(response))}\n\ndata: [DONE]\n\n` : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    flags: ["--model", `vllm/${name}`, "--base-url", `http://127.0.0.1:${port}/v1`],
    close: () => server.close().closeAllConnections(),
  };
}

/** The JSON that went each way, with a message or a tool on each line. */
export function showExchange({ request, response }: Exchange): string {
  const parts = Object.entries(request).map(([key, value]) => {
    if (!Array.isArray(value)) return `  "${key}": ${JSON.stringify(value)}`;
    const entries = value.map((entry) => `    ${JSON.stringify(entry)}`);
    const isLong = key === "tools" && entries.length > 1;
    const shown = isLong ? [entries[0], `    … and ${entries.length - 1} more`] : entries;
    return `  "${key}": [\n${shown.join(",\n")}\n  ]`;
  });
  return `to the model: {\n${parts.join(",\n")}\n}\nfrom the model: ${JSON.stringify(response)}\n`;
}

function problemWith(messages: JsonObject[], contentType = ""): Problem | undefined {
  if (!/^application\/json/i.test(contentType)) {
    return {
      rule: "2.2",
      text: `The header content-type is "${contentType}". Set it to application/json.`,
    };
  }
  if (!messages.some(({ role }) => role === "user")) {
    return {
      rule: "2.2",
      text: 'The body must be JSON with a list of "messages", one of which has the role "user".',
    };
  }
  let waiting: unknown[] = [];
  for (const { role, content, tool_calls: calls, tool_call_id: id } of messages) {
    if (role !== "tool") {
      if (waiting.length > 0) break;
      waiting = items(calls).map((call) => call.id);
      continue;
    }
    if (!waiting.includes(id)) {
      const isKnown = messages.some((each) =>
        items(each.tool_calls).some((call) => call.id === id),
      );
      return {
        rule: isKnown || id === undefined ? "2.4" : "2.3",
        text: `A result has the tool_call_id ${JSON.stringify(id)}, but no call with that id waits for one. Send the model's own message back before its results, and one result for each call.`,
      };
    }
    if (typeof content !== "string") {
      return { rule: "2.4", text: `The content of the result of ${id} must be a string.` };
    }
    waiting = waiting.filter((other) => other !== id);
  }
  if (waiting.length === 0) return undefined;
  return {
    rule: "2.4",
    text: `The call ${waiting[0]} has no result. Add a message with the role "tool" and that tool_call_id.`,
  };
}

function nextTurn(messages: JsonObject[]): JsonObject {
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const prompt = String(messages[asked]?.content);
  const results = messages.slice(asked).filter(({ role }) => role === "tool");
  const earlier = messages.flatMap((message) => items(message.tool_calls)).length;
  const isAloud = /think aloud/i.test(prompt);
  const say = (content: string): JsonObject => ({
    role: "assistant",
    content,
    ...(isAloud && { tool_calls: [] }),
  });
  const propose = (calls: string[][]): JsonObject => ({
    role: "assistant",
    content: isAloud ? "Let me look." : null,
    tool_calls: calls.map(([name, input], index) => ({
      id: `call_${earlier + index + 1}`,
      type: "function",
      function: { name, arguments: input },
    })),
  });

  if (/every order/i.test(prompt)) return propose([["get_order", `{"order":${earlier + 1}}`]]);
  if (results.length > 0) return say(`I was told: ${results.map((r) => r.content).join(" ")}`);
  const dictated = [...prompt.matchAll(/(?:call|and) (\w+) (\{.*?\})(?= and |$)/g)];
  if (dictated.length > 0) return propose(dictated.map((match) => match.slice(1)));
  const [, order] = /order (\d+)/i.exec(prompt) ?? [];
  if (order) return propose([["get_order", `{"order":${order}}`]]);
  if (!/what happened/i.test(prompt)) return say("I am scripted. Ask me what is in order 4812.");
  const last = messages.findLast(({ role }) => role === "tool");
  return say(last ? `My last result was: ${last.content}` : "Nothing has happened.");
}

function completion(message: JsonObject): JsonObject {
  return {
    choices: [
      { message, finish_reason: items(message.tool_calls).length > 0 ? "tool_calls" : "stop" },
    ],
  };
}

function chunkOf({ choices }: JsonObject): JsonObject {
  return { choices: items(choices).map(({ message, ...rest }) => ({ delta: message, ...rest })) };
}
