// Our request bodies, as literals, must satisfy the types of the providers' own SDKs.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { builtinTools, createHarness, createModel } from "../../src/index.ts";
import { launch, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { tool } from "../support/harness.ts";
import {
  anthropicStream,
  chatStream,
  piece,
  responsesStream,
  says,
  serve,
} from "../support/server.ts";

const text = [{ type: "output_text", text: "ok" }];
const picture = { mimeType: "image/png", data: "AAAA" };
const scan = tool("scan", { run: (_, { attach }) => attach(picture) ?? "Scanned." });
const FORMATS = {
  "llamacpp/x": [
    "OpenAI.ChatCompletionCreateParamsStreaming",
    chatStream([piece(0, "a", "scan", "{}")]),
    says("ok"),
  ],
  "anthropic/x": [
    "Anthropic.MessageCreateParamsStreaming",
    anthropicStream([
      [{ type: "thinking", thinking: "hm", signature: "s" }],
      [{ type: "redacted_thinking", data: "d" }],
      [{ type: "tool_use", id: "a", name: "unknown" }],
      [{ type: "tool_use", id: "b", name: "scan" }],
    ]),
    anthropicStream([[{ type: "text", text: "ok" }]]),
  ],
  "openai/x": [
    "OpenAI.Responses.ResponseCreateParamsStreaming",
    responsesStream([
      { type: "reasoning", id: "r", summary: [], encrypted_content: "e" },
      { type: "message", phase: "commentary", content: text },
      { type: "function_call", call_id: "a", name: "scan", arguments: "{}" },
    ]),
    responsesStream([{ type: "message", content: text }]),
  ],
};

for (const [spec, [type, ...replies]] of Object.entries(FORMATS)) {
  test(`the request is a ${type}`, async (t) => {
    const { url, requests } = await serve(t, replies);
    const model = createModel(spec, { baseUrl: url, apiKey: "test-key", maxOutputTokens: 999 });
    const harness = createHarness({ model, tools: [...builtinTools(), scan] });
    await harness.run("one", { media: [picture] });
    await harness.run("two");
    const body = JSON.stringify(requests[2].body);
    assert.equal(body.match(/AAAA"/g)?.length, 2, "both pictures are in the request");
    const source = `import type OpenAI from "openai"; import type Anthropic from "@anthropic-ai/sdk";
      export const ours: ${type} = ${body};
      // @ts-expect-error: the check can fail
      export const wrong: ${type} = ${body.replace('"role":"user"', '"role":"nobody"')};`;
    const folder = scratch(t, { "body.mts": source });
    symlinkSync(`${ROOT}test/peers/node_modules`, folder.path("node_modules"));
    const args = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "body.mts"];
    const { code, out } = await launch(args, {
      program: `${ROOT}node_modules/.bin/tsc`,
      cwd: folder.dir,
    });
    assert.equal(code, 0, out);
  });
}
