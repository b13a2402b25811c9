import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setImmediate as idle } from "node:timers/promises";

/** An HTTP server on loopback that gives `replies` in turn, and the last for ever. */
export async function serve(t, replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "null");
    const given = replies[Math.min(requests.length, replies.length - 1)];
    const next = typeof given === "function" ? given({ body }) : given;
    const reply = typeof next === "string" ? { chunks: [next] } : next;
    requests.push({ url: request.url, headers: request.headers, body });
    response.writeHead(reply.status ?? 200, reply.headers);
    for (const chunk of reply.chunks ?? []) {
      await new Promise((sent) => response.write(chunk, sent));
      await idle();
    }
    if (reply.ending === "cut") response.destroy();
    else if (reply.ending !== "hang") response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const sse = (...events) =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

export function chatStream(deltas, finish = "stop", usage = undefined) {
  const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: finish }];
  return `${sse(...choices.map((choice) => ({ choices: [choice] })), { choices: [], usage })}data: [DONE]\n\n`;
}

export const says = (content) => chatStream([{ content }]);

export const piece = (index, id, name, text) => ({
  tool_calls: [{ index, id, function: { name, arguments: text } }],
});

export const refusal = (status, error, headers = {}) => ({
  status,
  headers,
  chunks: [JSON.stringify({ error })],
});

/** Each block is `[start, ...deltas]`. */
export function anthropicStream(blocks, reason = "end_turn") {
  const usage = { input_tokens: 5, cache_read_input_tokens: 100, output_tokens: 1 };
  return sse(
    { type: "message_start", message: { usage } },
    ...blocks.flatMap(([start, ...deltas], index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: reason },
      usage: { input_tokens: null, output_tokens: 9 },
    },
    { type: "message_stop" },
  );
}

export function responsesStream(output, response = { status: "completed" }) {
  const usage = { input_tokens: 50, output_tokens: 7 };
  return sse(...output.map((item) => ({ type: "response.output_item.done", item })), {
    type: `response.${response.status}`,
    response: { ...response, output, usage },
  });
}
