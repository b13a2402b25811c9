/** Puts questions to the user of the client that Bridle serves: ours, and those of a server behind us. */
import type { Ask } from "../../kernel/part.ts";
import { fields, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { exchanges } from "./exchange.ts";

const ELICIT = "elicitation/create";

/** No field is required, so a client that shows only "accept" and "decline" can answer. */
const FORM = {
  type: "object",
  properties: { always: { type: "boolean", title: "Always in this session", default: false } },
};

/** Returns `undefined` if the client cannot be asked. The refusal then names the setting to change. */
export const askClient: Ask = async ({ tool, reason, preview }, { signal }) => {
  const exchange = exchanges.getStore();
  const offered = exchange?.capabilities.elicitation;
  const takesForms = offered && (fields(offered).form || !fields(offered).url);
  if (!exchange || !takesForms) return undefined;
  const message = `Bridle asks: run ${tool}?\nReason: ${reason}\n\n${preview}`;
  const { action, content } = await exchange.ask(
    ELICIT,
    { message, requestedSchema: FORM },
    signal,
  );
  const forSession = fields(content).always === true;
  return { approved: action === "accept", by: "the client's user", forSession };
};

/** A server must not be able to pass its question off as one of Bridle's. */
export function markedAsServers(server: string, method: string, params: JsonObject): JsonObject {
  if (method !== ELICIT) return params;
  return { ...params, message: `The MCP server "${server}" asks: ${text(params.message)}` };
}
