import assert from "node:assert/strict";
import { test } from "node:test";
import { endpointFor } from "../../../src/adapters/models/endpoint.ts";
import { PROVIDERS } from "../../../src/adapters/models/providers.ts";

const env = Object.fromEntries(
  Object.entries(PROVIDERS).map(([name, { keyEnv }]) => [keyEnv, `${name}-key`]),
);
const found = (spec, options) => {
  const { name, key } = endpointFor(spec, { env, ...options });
  return `${name} ${key}`;
};

test("a provider is found by name, then host, then key, then the model's name", () => {
  assert.equal(found("openrouter/a/b"), "openrouter/a/b openrouter-key");
  assert.equal(
    found("claude-x", { baseUrl: "https://api.groq.com/openai/v1" }),
    "groq/claude-x groq-key",
  );
  assert.equal(found("qwen3", { apiKey: "gsk_1" }), "groq/qwen3 gsk_1");
  assert.equal(found("claude-x"), "anthropic/claude-x anthropic-key");
  assert.equal(found("qwen3:8b"), "ollama/qwen3:8b undefined");
});

test("a key goes only where it was plainly meant to", () => {
  assert.equal(found("deepseek-chat", { apiKey: "sk-1" }), "deepseek/deepseek-chat deepseek-key");
  assert.equal(
    found("gpt-x", { baseUrl: "https://api.openai.com.example.net" }),
    "compatible/gpt-x undefined",
  );
  assert.equal(
    found("openai/x", { baseUrl: "https://api.deepseek.com/v1" }),
    "openai/x deepseek-key",
  );
  assert.throws(() => found("openai/x", { apiKey: "sk-ant-1" }), /not sent to openai/);
});

test("one more provider is one entry", () => {
  const providers = { mine: { baseUrl: "https://llm.example/v1", keyEnv: "MINE" } };
  assert.equal(found("mine/x", { providers, env: { MINE: "k" } }), "mine/x k");
});

test("what is missing or misspelt is named", () => {
  assert.throws(() => found("xai/grok", { env: {} }), /Set XAI_API_KEY/);
  assert.throws(() => found("antropic/claude"), /Did you mean "anthropic"/);
  assert.throws(() => found("vllm/x", { baseUrl: "localhost:8000" }), /http\(s\) address/);
});
