// A durable turn that writes: an instant model proposes one call, which is stored before its tool runs.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "../support/postgres.mjs";
import { built, figure, interleaved, peer, row, timed } from "./measure.mjs";
import { pendingRow } from "./pending.mjs";

// Tracing would send each step away, and would be timed too.
for (const name of Object.keys(process.env)) {
  if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name];
}
const { createHarness, fileJournal, postgresJournal, scriptedModel } = await built("index");
const { MessagesAnnotation, StateGraph } = peer("@langchain/langgraph");
const { ToolNode, toolsCondition } = peer("@langchain/langgraph/prebuilt");
const { PostgresSaver } = peer("@langchain/langgraph-checkpoint-postgres");
const { AIMessage } = peer("@langchain/core/messages");
const { tool } = peer("@langchain/core/tools");

const TURNS = 10;
const schema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
const described = { name: "step", description: "Takes a step." };
let [ran, sessions] = [0, 0];
const run = () => `step ${ran++}`;

const postgres = await startPostgres();
const pool = postgres.connect(await postgres.database());

const turns = Array.from({ length: TURNS }, (_, n) => ({
  calls: [{ name: "step", arguments: { n } }],
}));
const harness = createHarness({
  tools: [{ ...described, inputSchema: schema, risk: "L2", run }],
  model: scriptedModel([...turns, { text: "Done." }]),
  journal: postgresJournal(pool),
});
async function bridle(name) {
  const chat = harness.session(name);
  await chat.run("go");
  await chat.close();
}

const checkpointer = new PostgresSaver(pool);
await checkpointer.setup();
function model() {
  const tool_calls = ran < TURNS ? [{ id: `c${ran}`, name: "step", args: { n: ran } }] : [];
  return { messages: [new AIMessage({ content: ran < TURNS ? "" : "Done.", tool_calls })] };
}
const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", model)
  .addNode("tools", new ToolNode([tool(run, { ...described, schema })]))
  .addEdge("__start__", "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile({ checkpointer });
function langGraph(thread_id) {
  const options = { configurable: { thread_id }, durability: "sync", recursionLimit: 100 };
  return graph.invoke({ messages: [{ role: "user", content: "go" }] }, options);
}

const perTurn = (work) => async () => {
  ran = 0;
  const ms = await timed(() => work(`s${sessions++}`));
  assert.equal(ran, TURNS);
  return ms / TURNS;
};
const measures = { ours: perTurn(bridle), theirs: perTurn(langGraph) };
const { ours, theirs } = await interleaved(21, measures, 5);
row(
  "A durable turn that writes, on PostgreSQL",
  `${figure(ours)} ms`,
  "LangGraph",
  `${figure(theirs)} ms`,
  ours / theirs,
  ["<=", 0.5],
);

const folder = mkdtempSync(join(tmpdir(), "bridle-pending-"));
try {
  await pendingRow("on PostgreSQL", async () =>
    postgresJournal(postgres.connect(await postgres.database())),
  );
  await pendingRow("in files", () => fileJournal(mkdtempSync(join(folder, "sessions-"))));
} finally {
  rmSync(folder, { recursive: true });
  await postgres.stop();
}
