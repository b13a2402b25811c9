/** The same script behind a real HTTP server on this machine, speaking Chat Completions. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { nextTurn } from "./script.ts";

/** The server's context window, at four characters a token. */
export const WINDOW = 2_000;

interface Sent {
  readonly role: string;
  readonly content: string | null;
  readonly tool_calls?: { function: { name: string; arguments: string } }[];
}

/** Gives its address. It ends with the lesson. `listener` hears the bodies of each exchange. */
export async function startServer(
  listener?: (request: string, reply: string) => void,
): Promise<string> {
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const { status, body } = answer(sent);
    listener?.(sent, body);
    response.writeHead(status, { "retry-after": "1", connection: "close" });
    // A few bytes at a time, cutting through lines as a network does.
    for (const piece of body.match(/.{1,7}/gs) ?? []) response.write(piece);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

function answer(request: string): { status: number; body: string } {
  const failure = (status: number, message: string) => ({
    status,
    body: JSON.stringify({ error: { message } }),
  });
  const messages: Sent[] = JSON.parse(request).messages;
  if (request.length / 4 > WINDOW * 1.2) return failure(400, "The prompt is too long.");

  const asked = messages.findLastIndex(({ role }) => role === "user");
  const last = messages
    .slice(asked)
    .flatMap((message) => message.tool_calls ?? [])
    .at(-1)?.function;
  try {
    const prompt =
      messages[asked]?.content?.split("\n\n").findLast((part) => !part.startsWith("Summary")) ?? "";
    const turn = nextTurn({
      prompt,
      lastCall: last && `${last.name} ${last.arguments}`,
      lastResult: messages.findLast(({ role }) => role === "tool")?.content ?? undefined,
      text: request,
    });
    const calls = turn.calls?.map(({ name, arguments: input }, index) => ({
      id: `call_${messages.length + index}`,
      function: { name, arguments: JSON.stringify(input) },
    }));
    const chunk = { choices: [{ delta: { content: turn.text, tool_calls: calls } }] };
    return { status: 200, body: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n` };
  } catch {
    return failure(529, "Overloaded.");
  }
}
