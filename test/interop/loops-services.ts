// The manual's two examples as services, on the real libraries and scripted models.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createHarness, fileJournal } from "../../src/index.ts";
import { agentsModel, aiModel } from "../peers/loops.mjs";
import { withAgents, withAi } from "../peers/services.ts";
import { launch, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const mail = (id, to) => [[id, "mail", { to }]];
const hello = [{ role: "user", content: "Hello." }];

/** An instance of the service. Each mail takes less time than the one before, so requests overlap. */
function instance(folder) {
  const harness = createHarness({ journal: fileJournal(folder) });
  const sent = [];
  let delay = 90;
  async function send(to) {
    delay -= 30;
    await sleep(Math.max(delay, 0));
    return sent.push(to);
  }
  return { harness, sent, send };
}

test("ai: overlapping streams of one chat all run, and another instance takes the yes", async (t) => {
  const folder = scratch(t).dir;
  const [one, other] = [instance(folder), instance(folder)];
  const addresses = ["a@shop.example", "b@shop.example", "c@shop.example", "d@elsewhere.example"];
  const answer = withAi(one.harness, aiModel(addresses.map((to) => mail("a", to))), one.send);
  const streams = await Promise.all(addresses.map(() => answer("chat", hello)));
  const added = await Promise.all(streams.map((stream) => stream.responseMessages));
  assert.deepEqual(one.sent.toSorted(), addresses.slice(0, 3));

  const isQuestion = ({ type }) => type === "tool-approval-request";
  const asked = added.find(([{ content }]) => content.some(isQuestion));
  const { approvalId } = asked[0].content.find(isQuestion);
  const yes = {
    role: "tool",
    content: [{ type: "tool-approval-response", approvalId, approved: true }],
  };
  const resumed = await withAi(
    other.harness,
    aiModel([]),
    other.send,
  )("chat", [...hello, ...asked, yes]);
  await resumed.consumeStream();
  assert.deepEqual([other.sent, await one.harness.pending()], [[addresses[3]], []]);
});

test("OpenAI Agents: overlapping requests all run, and another instance takes each yes", async (t) => {
  const folder = scratch(t).dir;
  const [one, other] = [instance(folder), instance(folder)];
  const addresses = ["a@shop.example", "b@shop.example", "c@shop.example"];
  const first = withAgents(
    one.harness,
    agentsModel(addresses.map((to) => mail("a", to))),
    one.send,
  );
  const results = await Promise.all(addresses.map(() => first.answer("chat", "Hello.")));
  const second = withAgents(other.harness, agentsModel([]), other.send);
  const states = results.map(({ state }) => state.toString());
  await Promise.all([...states, ...states].map((state) => second.approveAll("chat", state)));
  await first.approveAll("chat", states[0]);
  assert.deepEqual([one.sent, other.sent.toSorted()], [[], addresses]);
  assert.deepEqual(await one.harness.pending(), []);
});

test("the examples and the wrappers' types compile under the options of tsc --init", async (t) => {
  const folder = scratch(t, { "package.json": '{ "type": "module" }' });
  const tsc = (args, cwd) => launch(args, { program: `${ROOT}node_modules/.bin/tsc`, cwd });
  await tsc(["--emitDeclarationOnly", "--noCheck", "--outDir", folder.path("src")], ROOT);
  symlinkSync(`${ROOT}test/peers/node_modules`, folder.path("node_modules"));
  const files = ["services.ts", "wrapped-types.ts"];
  for (const file of files) {
    const text = readFileSync(`${ROOT}test/peers/${file}`, "utf8");
    writeFileSync(folder.path(file), text.replace(/"\.\.\/\.\.\/(src\/\w+)\.ts"/g, '"./$1.js"'));
  }
  // The build adds an import of each part's types. Here they are all listed instead.
  const compilerOptions = {
    ...{ strict: true, exactOptionalPropertyTypes: true, noUncheckedIndexedAccess: true },
    ...{ noEmit: true, skipLibCheck: true, module: "nodenext" },
  };
  writeFileSync(folder.path("tsconfig.json"), JSON.stringify({ compilerOptions }));
  const { code, out } = await tsc([], folder.dir);
  assert.equal(code, 0, out);
});
