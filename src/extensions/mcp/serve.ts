/** A harness as an MCP server. A client's call is one more proposal, and takes the whole pipeline. */

import { riskOf } from "../../kernel/tool.ts";
import { linesOf } from "../../platform/lines.ts";
import { fields } from "../../schema/loose.ts";
import type { Service } from "../host.ts";
import { CODES, LONGEST_MESSAGE, Peer, REVISIONS, RpcError } from "./rpc.ts";

/** How often to look whether the servers behind us have changed their tools. */
const WATCH_MS = 1_000;

/** Resolves at the end of input, once the calls under way have been answered. */
export async function serve({ harness, session, input, send, version }: Service): Promise<void> {
  let announced: string | undefined;
  const list = (): object[] =>
    harness.offered().map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: { ...fields(tool.inputSchema), type: "object" },
      annotations: {
        readOnlyHint: riskOf(tool) === "L1",
        idempotentHint: tool.idempotent === true,
      },
    }));

  const peer = new Peer(send, {
    initialize: ({ protocolVersion }) => ({
      protocolVersion: REVISIONS.find((revision) => revision === protocolVersion) ?? REVISIONS[0],
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: "bridle", version },
    }),
    "tools/list": () => {
      const tools = list();
      announced = JSON.stringify(tools);
      return { tools };
    },
    "tools/call": async ({ name, arguments: input }, signal) => {
      const tool = typeof name === "string" ? name : "";
      const options = { by: "client", signal } as const;
      const { status, code, output } = await session.call(tool, input ?? {}, options);
      if (code === "unknown_tool" || code === "malformed_call") {
        throw new RpcError(CODES.params, output);
      }
      return { content: [{ type: "text", text: output }], isError: status !== "ok" };
    },
  });
  const watch = setInterval(() => {
    if (announced === undefined || announced === JSON.stringify(list())) return;
    announced = undefined;
    peer.notify("notifications/tools/list_changed");
  }, WATCH_MS);

  const underWay = new Set<Promise<void>>();
  for await (const line of linesOf(input, LONGEST_MESSAGE)) {
    const answering = peer.receive(line).finally(() => underWay.delete(answering));
    underWay.add(answering);
  }
  clearInterval(watch);
  await Promise.all(underWay);
}
