// The real llama.cpp server, with a model whose replies are fixed. This tries the wire, not a model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { bridle, launch } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { freePort } from "../support/port.mjs";

async function llama(t, window = 16384) {
  const port = await freePort();
  const options = `--alias tiny --host 127.0.0.1 --port ${port} --offline --no-ui --jinja -c ${window} -np 1 -t 1 --temp 0`;
  const server = launch(
    ["-m", process.env.LLAMA_MODEL, ...options.split(" "), "--api-key", "test-key"],
    { program: process.env.LLAMA_SERVER },
  );
  const stop = () => server.child.kill("SIGKILL") && server;
  t.after(stop);
  const url = `http://127.0.0.1:${port}/v1`;
  for (let tries = 0; !(await fetch(`${url}/health`).catch(() => ({}))).ok; tries++) {
    assert.ok(tries < 300, server.seen.err);
    await sleep(100);
  }
  return { url, stop };
}

const WEATHER = `export default [{ name: "get_weather", description: "Weather.", risk: "L1",
  inputSchema: { type: "object", properties: { city: { type: "string" } } }, run: ({ city }) => "Sun in " + city }];`;
const run = (t, args, { key = "test-key", settings = {}, ...options } = {}) =>
  bridle(
    scratch(t, { "t.mjs": WEATHER, settings }),
    ["--json", "--tools", "t.mjs", "--config", "settings", ...args],
    {
      env: { BRIDLE_API_KEY: key, SPARE_KEY: "test-key" },
      ...options,
    },
  );

for (const provider of ["llamacpp", "anthropic", "openai"]) {
  const at = ({ url }) => ["--model", `${provider}/tiny`, "--base-url", url];

  test(`${provider}: two calls and their results make the round trip`, async (t) => {
    const { code, all } = await run(t, ["-p", "Paris & Tokyo?", ...at(await llama(t))]);
    assert.deepEqual(
      all("call_finished")
        .map(({ output }) => output)
        .sort(),
      ["Sun in Paris", "Sun in Tokyo"],
    );
    assert.deepEqual([all("run_finished")[0].text, code], ["The tool has answered.", 0]);
    assert.ok(all("turn_finished").every(({ usage }) => usage.input > 0 && !usage.estimated));
  });

  test(`${provider}: a second prompt is accepted after an answer in text`, async (t) => {
    const { all } = await run(t, at(await llama(t)), { input: ["Weather?", "And again?"] });
    assert.deepEqual(
      all("run_finished").map(({ reason }) => reason),
      ["done", "done"],
    );
  });

  test(`${provider}: an overflow and a bad key are named`, async (t) => {
    const server = await llama(t, 4096);
    const [overflow] = (await run(t, ["-p", "word ".repeat(2000), ...at(server)])).all(
      "run_finished",
    );
    assert.match(overflow.detail, /context window.*none can be compacted/);
    const [refusal] = (await run(t, ["-p", "hi", ...at(server)], { key: "wrong-key" })).all(
      "run_finished",
    );
    assert.match(refusal.detail, /refused the key/);
  });
}

test("an overflow in mid-conversation is mended by compaction", async (t) => {
  const input = ["Weather?", "a ".repeat(1500), "b ".repeat(1500)];
  const { all } = await run(
    t,
    ["--model", "llamacpp/tiny", "--base-url", (await llama(t, 8192)).url],
    { input },
  );
  assert.deepEqual(
    all("run_finished").map(({ reason }) => reason),
    ["done", "done", "done"],
  );
  assert.ok(all("compacted").length > 0);
});

test("when the server is stopped, another takes over in another format", async (t) => {
  const [first, spare] = [await llama(t), await llama(t)];
  const settings = {
    providers: { spare: { wire: "anthropic", baseUrl: spare.url, keyEnv: "SPARE_KEY" } },
  };
  const running = run(
    t,
    ["--model", "llamacpp/tiny", "--base-url", first.url, "--fallback", "spare/tiny"],
    { settings, input: null },
  );
  running.child.stdin.write("Weather?\n");
  await running.waitFor(/run_finished/);
  await first.stop();
  running.child.stdin.end("And now?\n");
  const { all } = await running;
  assert.deepEqual(
    all("turn_finished").map(({ model }) => model),
    ["llamacpp/tiny", "llamacpp/tiny", "spare/tiny"],
  );
  assert.equal(all("run_finished")[1].text, "The tool has answered.");
});
