/** What `serve` offers: the harness's tools, or as a proxy, all that one server has. */
import { sleep } from "../../governance/waits.ts";
import { systemClock } from "../../kernel/clock.ts";
import { riskOf, type Tool } from "../../kernel/tool.ts";
import { fields, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Served } from "../host.ts";
import type { McpClient } from "./client.ts";
import { withProgress } from "./exchange.ts";
import { isForbidden, passed } from "./passing.ts";
import { CODES, RpcError } from "./rpc.ts";
import { toolName } from "./tools.ts";

export interface Offer {
  /** The capabilities, and what else a greeting says of the server. */
  readonly hello: JsonObject;
  /** What a call's result has unless it says otherwise. A proxy adds nothing. */
  readonly resultDefaults?: JsonObject;
  tools(): JsonObject[];
  /** The name that a listed tool has in the harness. */
  nameOf(listed: string): string;
  /** Answers a request that is not about tools. */
  other(method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject>;
  /** Gets the client's notifications. */
  hear?(method: string): void;
}

export function ownOffer({ harness }: Served, version: string): Offer {
  return {
    hello: {
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: "bridle", version },
    },
    resultDefaults: { isError: false },
    tools: () => harness.offered().map(definitionOf),
    nameOf: (name) => name,
    other: (method) => Promise.reject(noMethod(method)),
  };
}

function definitionOf(tool: Tool): JsonObject {
  const { name, description, inputSchema, idempotent = false } = tool;
  const annotations = { readOnlyHint: riskOf(tool) === "L1", idempotentHint: idempotent };
  return {
    name,
    description,
    inputSchema: { ...fields(inputSchema), type: "object" },
    annotations,
  };
}

/** None of these runs a tool. Any other method might, so it is not passed on. */
const PASSED_ON =
  /^(resources\/(list|templates\/list|read|(un)?subscribe)|prompts\/(list|get)|completion\/complete|logging\/setLevel)$/;
const CAPABILITIES = ["tools", "resources", "prompts", "completions", "logging"];

/** Throws if the server did not start. */
export async function proxyOffer(served: Served, server: string): Promise<Offer> {
  const { clients = [] } = (served.extension ?? {}) as { clients?: McpClient[] };
  const client = clients.find(({ name }) => name === server);
  while (client?.status === "starting") await sleep(systemClock, POLL_MS);
  if (client?.status !== "connected") {
    throw new Error(`The server did not start (${client?.status ?? "it is switched off"}).`);
  }
  const { capabilities, serverInfo, instructions } = passed({ ...client.hello }, served);
  const known = Object.entries(fields(capabilities)).filter(([name]) =>
    CAPABILITIES.includes(name),
  );
  const nameOf = (name: string): string => toolName(server, name);
  return {
    hello: { capabilities: Object.fromEntries(known), serverInfo, instructions },
    nameOf,
    tools() {
      const offered = new Set(served.harness.offered().map(({ name }) => name));
      return client.tools.listed.filter(({ name }) => offered.has(nameOf(text(name))));
    },
    hear(method) {
      if (method === "notifications/roots/list_changed") client.notify(method);
    },
    async other(method, { _meta, ...params }, signal) {
      if (!PASSED_ON.test(method)) throw noMethod(method);
      if (isForbidden(params, served)) {
        throw new RpcError(CODES.params, `Bridle's path rules do not allow reading ${params.uri}.`);
      }
      return passed(await client.request(method, withProgress(params), signal), served);
    },
  };
}

/** A server that `npx` must first download can take longer than a session waits for it. */
const POLL_MS = 100;

function noMethod(method: string): RpcError {
  return new RpcError(CODES.method, `There is no method ${method}.`);
}
