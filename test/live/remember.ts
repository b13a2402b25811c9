// A CPU takes seconds for each turn, so every turn is kept on disk. Set-ups share the answers to
// requests that are the same, and a run that was stopped can resume.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { createModel } from "../../src/index.ts";
import { callsOf, textOf } from "../../src/kernel/record/messages.ts";
import { hash, readLines } from "./bfcl.ts";
import { CACHE, WINDOW } from "./servers.ts";

/** Enough for a call, or for an answer of a few sentences. */
const OUTPUT_TOKENS = 96;

/** With `callsOnly`, a turn that begins in prose is an answer, and its rest is not waited for. */
export function remembering(server, id, { callsOnly = false } = {}) {
  const model = createModel(`${server.provider}/${id}`, {
    baseUrl: `${server.url}/v1`,
    contextWindow: WINDOW,
    maxOutputTokens: OUTPUT_TOKENS,
  });
  const path = join(CACHE, `turns-${server.provider}-${id}.jsonl`);
  const turns = new Map(existsSync(path) ? readLines(path) : []);
  async function stream(request) {
    const key = keyOf(request, callsOnly);
    if (!turns.has(key)) {
      turns.set(key, await ask(model, request, callsOnly));
      appendFileSync(path, `${JSON.stringify([key, turns.get(key)])}\n`);
    }
    return turns.get(key);
  }
  return { name: model.name, stream };
}

/** Covers what the model reads. The ids of calls are not part of that. */
function keyOf({ system, tools, messages }, callsOnly) {
  const shown = tools.map(({ name, description, inputSchema }) => [name, description, inputSchema]);
  const said = messages.map(
    ({ text, blocks, results }) => text ?? results?.map(({ output }) => output) ?? lineOf(blocks),
  );
  return hash(JSON.stringify([system, shown, said, callsOnly]));
}

/** A turn as a line of the file that `--script` replays. */
export function lineOf(blocks) {
  const calls = callsOf(blocks).map(({ name, arguments: text }) => ({ name, arguments: text }));
  const text = textOf(blocks) || undefined;
  return JSON.stringify({ text, calls: calls.length > 0 ? calls : undefined });
}

async function ask(model, request, callsOnly) {
  const stop = new AbortController();
  let text = "";
  function onDelta(delta) {
    if (delta.type === "text_delta") text += delta.text;
    if (callsOnly && /^\s*[\p{L}\p{N}]/u.test(text)) stop.abort();
  }
  try {
    // The cap on tokens is the measurement's, so the harness is not told that it cut a turn.
    const { blocks } = await model.stream({ ...request, signal: stop.signal }, onDelta);
    return { blocks };
  } catch (error) {
    if (stop.signal.aborted) return { blocks: [{ type: "text", text }] };
    // A server's failure must not be scored as the model's mistake.
    console.error(`${error.message} Run the command again to resume.`);
    process.exit(1);
  }
}

/** Prints each turn, and each result that the model then reads. */
export function aloud(model) {
  async function stream(request) {
    const { text, results } = request.messages.at(-1);
    for (const said of results?.map(({ output }) => output) ?? [text]) {
      console.error(`  ${results ? "result" : "user"}: ${JSON.stringify(said)}`);
    }
    const turn = await model.stream(request);
    console.error(`  model: ${lineOf(turn.blocks)}`);
    return turn;
  }
  return { name: model.name, stream };
}
