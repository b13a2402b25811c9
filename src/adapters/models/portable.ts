/**
 * Makes a conversation acceptable to any provider, whichever models wrote it. Our history keeps
 * what really happened: broken JSON, dotted names, repeated ids. No provider would take that back.
 */

import { callsIn } from "../../governance/context/history.ts";
import { argumentsIfReadable } from "../../governance/repair/repair.ts";
import type { ModelInput, Turn } from "../../kernel/loop/model.ts";
import type { Block, Message } from "../../kernel/record/messages.ts";
import { sha256 } from "../../platform/hash.ts";
import type { Endpoint } from "./endpoint.ts";
import { objectSchema, withKeys } from "./schemas.ts";

const LEGAL_NAME = /^[\w-]{1,64}$/;
const LEGAL_ARGUMENT = /^[\w.-]{1,64}$/;

export function portable(
  input: ModelInput,
  endpoint: Endpoint,
): { input: ModelInput; withOurNames(turn: Turn): Turn } {
  const calls = input.messages.flatMap(callsIn);
  const names = legalNames([...input.tools, ...calls].map(({ name }) => name));
  const ids = new Map<string, string>();
  const used = new Set<string>();
  /** Our name for each argument that was respelt. Only the Messages format has a rule for them. */
  const respelt = new Map<string, string>();
  function spell(name: string): string {
    if (endpoint.wire !== "anthropic" || LEGAL_ARGUMENT.test(name)) return name;
    respelt.set(hashed(name), name);
    return hashed(name);
  }

  function convert(block: Block, isOwn: boolean): Block[] {
    const native = isOwn ? block.native : undefined;
    const goesBack = native || (isOwn && endpoint.reasoning === "tags");
    if (block.type === "thinking" && !goesBack) return [];
    if (block.type !== "call") return [{ ...block, native }];
    // A model is confused by a change to its own ids. Nine letters and digits suit every provider.
    const keepsId = isOwn && block.wireId && !used.has(block.wireId);
    const id = (keepsId && block.wireId) || sha256(block.id).slice(0, 9);
    ids.set(block.id, id);
    used.add(id);
    const name = names.get(block.name) ?? block.name;
    const json = JSON.stringify(withKeys(argumentsIfReadable(block.arguments) ?? {}, spell));
    return [{ type: "call", id, name, arguments: json, native }];
  }

  const messages = input.messages.map((message): Message => {
    if (message.role === "results") {
      const results = message.results.map((each) => ({
        ...each,
        callId: ids.get(each.callId) ?? "",
      }));
      return { role: "results", results };
    }
    if (message.role !== "assistant") return message;
    // Chat Completions pairs ids within a turn. The others want them unique in the conversation.
    if ((endpoint.wire ?? "chat") === "chat") used.clear();
    const isOwn = message.model === endpoint.name;
    return { ...message, blocks: message.blocks.flatMap((block) => convert(block, isOwn)) };
  });

  const tools = input.tools.map(({ name, description, inputSchema }) => ({
    name: names.get(name) ?? name,
    description,
    inputSchema: objectSchema(inputSchema, spell),
  }));
  const ours = new Map([...names].map(([name, legal]) => [legal, name]));
  function renamed(block: Block): Block {
    if (block.type !== "call") return block;
    // The text is edited and not parsed, so that the gate sees each value as the model wrote it.
    const json = block.arguments.replace(/"([\w-]+)"(?=\s*:)/g, (key, name) =>
      respelt.has(name) ? JSON.stringify(respelt.get(name)) : key,
    );
    return { ...block, name: ours.get(block.name) ?? block.name, arguments: json };
  }
  return {
    input: { system: input.system, messages, tools },
    withOurNames: (turn) => ({ ...turn, blocks: turn.blocks.map(renamed) }),
  };
}

/** `geo.locate` becomes `geo_locate`, or if that is taken or too long, something like it. */
function legalNames(names: readonly string[]): Map<string, string> {
  const taken = new Set(names);
  const legal = new Map<string, string>();
  for (const name of names) {
    if (LEGAL_NAME.test(name) || legal.has(name)) continue;
    const plain = name.replace(/[^\w-]/g, "_");
    const isFree = LEGAL_NAME.test(plain) && !taken.has(plain);
    const spelling = isFree ? plain : hashed(name);
    legal.set(name, spelling);
    taken.add(spelling);
  }
  return legal;
}

function hashed(name: string): string {
  return `${name.replace(/[^\w-]/g, "_").slice(0, 55)}_${sha256(name).slice(0, 8)}`;
}
