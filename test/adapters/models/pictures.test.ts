import assert from "node:assert/strict";
import { test } from "node:test";
import { createModel } from "../../../src/index.ts";
import { hastyClock } from "../../support/clock.ts";
import { setUp, tool } from "../../support/harness.ts";
import { refusal, says, serve } from "../../support/server.ts";

/** Sends one picture with each prompt. `refuse` sees a request's pictures, as their names. */
async function show(t, names, refuse) {
  const sent = [];
  const { url } = await serve(t, [
    ({ body }) => {
      const found = [...JSON.stringify(body).matchAll(/base64,(\w)/g)].map(([, name]) => name);
      const reply = refuse(found);
      sent.push(found.join("") + (reply ? "!" : ""));
      return reply || says("ok");
    },
  ]);
  const model = createModel("vllm/x", { baseUrl: url, env: {}, clock: hastyClock() });
  const { harness } = setUp({ model });
  for (const name of names) {
    const media = [{ mimeType: "image/png", data: name.repeat(4) }];
    assert.equal((await harness.run("See.", { media })).reason, "done");
  }
  return sent.join(" ");
}

test("when a request has too many bytes, the oldest pictures go and stay away", async (t) => {
  const gateway = { status: 413, chunks: ["<html>Request Entity Too Large</html>"] };
  assert.equal(await show(t, "abcde", (all) => all.length > 3 && gateway), "a ab abc abcd! cd cde");
});

test("a provider's count of pictures is learnt once", async (t) => {
  const tooMany = refusal(400, { message: "Too many images in the request." });
  assert.equal(await show(t, "abcd", (all) => all.length > 1 && tooMany), "a ab! b c d");
});

test("a bad picture costs neither the pictures before it nor those after it", async (t) => {
  const bad = refusal(400, { message: "Could not process image" });
  assert.equal(await show(t, "axb", (all) => all.includes("x") && bad), "a ax! x! a ab");
});

test("a model that says in Chinese that it cannot see is sent no more pictures", async (t) => {
  const message = "messages.content.type 参数非法，取值范围 ['text']";
  const blind = refusal(400, { code: "1210", message });
  assert.equal(await show(t, "ab", (all) => all.length > 0 && blind), "a!  ");
});

test("a picture has the type that its bytes show, in a prompt and in a result", async () => {
  const wrong = (bytes) => ({ mimeType: "image/png", data: btoa(bytes) });
  const rows = [
    ["\xff\xd8\xff\xe0", "image/jpeg"],
    ["GIF89a", "image/gif"],
    ["RIFF\x10\0\0\0WEBPVP8 ", "image/webp"],
    ["nothing known", "image/png"],
    ["<svg xmlns=", undefined],
    ["\0\0\0\x18ftypheic", undefined],
  ];
  for (const [bytes, type] of rows) {
    const tools = [tool("shot", { run: (_, { attach }) => attach(wrong(bytes)) })];
    const { harness, requests } = setUp({ tools, script: [{ text: "ok" }] });
    await harness.run("See.", { media: [wrong(bytes)] });
    const { media } = await harness.call("shot");
    assert.deepEqual(
      [requests[0]?.messages[0].media[0].mimeType, media?.[0].mimeType],
      [type, type],
    );
  }
});
