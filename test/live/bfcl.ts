// Makes tasks of the Berkeley Function Calling Leaderboard's requests. Its tools have no code, so
// each gets a body that writes down how it was called, and the task states what that file must hold.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createShortlist } from "../../src/index.ts";

/** The requests come in groups, and a group's tools are the 12 on offer. One prompt serves all 12. */
const GROUP = 12;
const GROUPS = 9;
export const SHORTLIST = 5;
/** In characters of JSON. Reading tools is most of a small model's time on a CPU. */
const LONGEST_TOOL = 430;
/** The chat template was chosen by trying these, so they are not scored. */
const TRIED = [0, 1, 30, 120, 250].map((number) => `simple_python_${number}`);
export const RAN = "ran.txt";

export const hash = (text) => createHash("sha256").update(text).digest("hex");

export function readLines(path) {
  const lines = readFileSync(path, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/** A fixed sample, in the order of a hash of the ids, with no tool twice. */
export function sample(folder) {
  const cases = readLines(join(folder, "calls.jsonl"));
  const queries = readLines(join(folder, "queries.jsonl")).filter(({ id }) => !TRIED.includes(id));
  const byTool = new Map();
  for (const { id, query } of queries.toSorted((a, b) => (hash(a.id) < hash(b.id) ? -1 : 1))) {
    const isRight = (call) => call.id === `${id}/valid`;
    const found = cases.find(({ calls }) => calls.some(isRight));
    const call = found?.calls.find(isRight);
    const tool = found?.tools.find(({ name }) => name === call.name);
    if (!tool || byTool.has(tool.name) || JSON.stringify(tool).length > LONGEST_TOOL) continue;
    const filesAfter = { [RAN]: noteOf(tool, call.expect.arguments) };
    byTool.set(tool.name, { id, prompt: query, filesAfter, tool });
  }
  const tasks = [...byTool.values()].slice(0, GROUP * GROUPS);
  const groups = Array.from({ length: GROUPS }, () => tasks.splice(0, GROUP));
  return groups.flatMap(inCacheOrder);
}

/** Tasks whose shortlists begin alike come together, so the server reads those tools once. */
function inCacheOrder(tasks) {
  const group = tasks.map(({ tool }) => tool);
  const find = createShortlist(group);
  function keyOf({ prompt }) {
    const offered = [...new Set([...find(prompt, SHORTLIST), ...group])].slice(0, SHORTLIST);
    return group.map((tool) => Number(offered.includes(tool))).join("");
  }
  const sorted = tasks.toSorted((a, b) => keyOf(a).localeCompare(keyOf(b)));
  return sorted.map((task) => ({ ...task, group }));
}

/** Like a Python function, it throws on a missing or unknown argument, and checks no type. */
export function withBody(tool, workspace) {
  const { required = [], properties = {} } = tool.inputSchema;
  function run(input) {
    const unknown = Object.keys(input).find((name) => !Object.hasOwn(properties, name));
    if (unknown) throw new TypeError(`${tool.name}() got an unexpected argument '${unknown}'`);
    const missing = required.find((name) => !Object.hasOwn(input, name));
    if (missing) throw new TypeError(`${tool.name}() is missing the argument '${missing}'`);
    // Only the first call that runs is scored.
    writeFileSync(join(workspace, RAN), noteOf(tool, input), { flag: "wx" });
    return "ok";
  }
  return { ...tool, risk: "L2", run };
}

/** The tool and its required arguments. In a string, only the letters and digits count. */
function noteOf({ name, inputSchema: { required = [] } }, input) {
  const plain = (_, value) =>
    typeof value === "string" ? value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") : value;
  return `${name} ${JSON.stringify(
    required.map((key) => input[key]),
    plain,
  )}`;
}
