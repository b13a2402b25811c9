import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { receive, send } from "../../src/extensions/agents/mailbox.ts";
import { bundle } from "../support/bundle.mjs";
import { bridle, launch, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

test("a claim takes what fits, in order, and gives the same again after a crash", (t) => {
  const { dir } = scratch(t);
  for (const text of ["a", "b", "c"]) send(dir, "me", "you", text);
  const take = (claim) =>
    receive(dir, "you", claim, 130)
      .map(({ text }) => text)
      .join("");
  assert.deepEqual(["1", "1", "2", "3"].map(take), ["ab", "ab", "c", ""]);
});

test("two agents in separate processes talk", async (t) => {
  const folder = scratch(t);
  const waiting = bridle(folder, ["--agent", "b"], { input: 'read_messages {"waitMs":60000}' });
  await bridle(folder, ["--agent", "a"], { input: 'send_message {"to":"b","text":"Ready."}' });
  assert.equal((await waiting).out, "From a: Ready.\n");
});

test("of eight senders of 500, some killed, no acknowledged message is lost, doubled or torn", async (t) => {
  const { dir } = scratch(t);
  const [module] = await bundle([`${ROOT}src/extensions/agents/mailbox.ts`]);
  const start = (body) => {
    const head = `import fs from "node:fs"; import { send, receive } from ${JSON.stringify(module)};`;
    return launch(["--input-type=module", "-e", head + body], {
      cwd: dir,
      timeout: 600_000,
    });
  };
  const senders = Array.from({ length: 8 }, (_, id) =>
    start(
      `for (let n = 0; n < 500; n++) { send(".", "s", "in", "${id}:" + n + ":" + "x".repeat(5000)); fs.writeSync(1, "${id}:" + n + "\\n"); }`,
    ),
  );
  const readers = ["a", "b"].map((id) =>
    start(`for (let n = 0; ; n++) {
      const isLast = fs.existsSync("sent");
      for (const { text } of receive(".", "in", "${id}" + n)) console.log(text.replace(/:x{5000}$/, ""));
      if (isLast) break;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }`),
  );
  await Promise.all(
    [0, 1, 2].map((id) =>
      senders[id]
        .waitFor(new RegExp(`:${50 + id * 100}\n`))
        .then(() => senders[id].child.kill("SIGKILL")),
    ),
  );
  const linesOf = async (running) =>
    (await Promise.all(running)).flatMap(({ out }) => out.split("\n").slice(0, -1));
  const acknowledged = await linesOf(senders);
  writeFileSync(`${dir}/sent`, "");
  const delivered = await linesOf(readers);
  const distinct = new Set(delivered);

  assert.ok(acknowledged.length > 2500);
  assert.deepEqual(
    acknowledged.filter((id) => !distinct.has(id)),
    [],
  );
  assert.equal(distinct.size, delivered.length);
  assert.ok(delivered.every((id) => /^\d:\d+$/.test(id)));
  t.diagnostic(`${acknowledged.length} acknowledged, ${delivered.length} delivered`);
});

test("a message is at most 8,000 characters, a wait ten minutes, and a name no path", async (t) => {
  const input = [
    `send_message {"to":"b","text":"${"x".repeat(8001)}"}`,
    'send_message {"to":"../b","text":"x"}',
    'read_messages {"waitMs":600001}',
  ];
  assert.deepEqual(
    (await bridle(scratch(t), ["--json", "--agent", "a"], { input })).endings(),
    Array(3).fill("invalid_arguments"),
  );
});
