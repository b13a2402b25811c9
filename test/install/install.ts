// Installs the package outside the checkout, both ways, and uses it as a stranger would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { envFor, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const TYPED = `import { createHarness, defineTool } from "bridle-kernel";
import { governAiTools } from "bridle-kernel/wrap";
const refund = defineTool({
  name: "refund",
  description: "",
  inputSchema: {
    type: "object",
    properties: { order: { type: "integer" }, how: { enum: ["card", "cash"] }, tags: { type: "array", items: { type: "string" } } },
    required: ["order"],
  },
  run(input) {
    const known: [number, "card" | "cash" | undefined, string[] | undefined] = [input.order, input.how, input.tags];
    // @ts-expect-error: there is no such field
    input.ordr;
    // @ts-expect-error: it is a number
    input.order.toUpperCase();
    return known;
  },
});
const harness = createHarness({ tools: [refund] });
harness.on("call_finished", (event) => event.output.length);
// @ts-expect-error: that event has no output
harness.on("run_started", (event) => event.output);
const mail = { inputSchema: {}, execute: (input: { to: string }) => input.to };
governAiTools(harness, { mail }, { mail: { sends: ({ to }) => [to] } });
// @ts-expect-error: there is no such field
governAiTools(harness, { mail }, { mail: { sends: ({ too }) => [too] } });`;

/** Each part merges its words into the kernel's types. This uses some of every part that has any. */
const wordsFrom = (entry) => `import { createHarness, type Event, type Tool } from "${entry}";
const pay: Tool<{ to: string }> = {
  name: "pay",
  description: "",
  inputSchema: {},
  retries: 1,
  fallback: "wire",
  maxConcurrent: 1,
  rateLimit: { calls: 1, perMs: 1, key: ({ to }) => to },
  outputSchema: {},
  verify: ({ to }) => to,
  undoFor: "refund",
  untrusted: true,
  vouches: true,
  instructs: () => false,
  access: ({ to }) => ({ reads: [to], sends: [to], command: to, sandbox: { confined: true } }),
  async run({ to }, context) {
    await context.undoWith("refund", { to });
    context.markUntrusted(to);
    const lent: [boolean, number, string | undefined] = [context.mayRead(to), context.maxOutput, context.untrustedSource];
    return lent;
  },
};
// @ts-expect-error: it is a number
const wrong: Tool["retries"] = "1";
const harness = createHarness({
  secrets: ["key"],
  outputSchema: {},
  extensions: [{ prompt: "" }],
  steps: [(call, next) => next(call)],
  places: undefined,
  journal: undefined,
  allowIdleRules: true,
  settings: {
    mode: "plan",
    role: "clerk",
    roles: { clerk: { maxRisk: "L1" } },
    tokenBudget: 1,
    contextWindow: 1,
    deadlineMs: 1,
    permissions: { denyTools: [], paths: { deny: [] }, commands: { ask: [] }, untrusted: [], destinations: [] },
  },
});
const session = harness.session("chat", { role: "clerk" });
session.mode = "auto";
const undone: string = (await session.undo({ skip: true })).output;
const compacted: boolean = await session.compact();
session.pending()[0]?.destinations?.length;
harness.on("call_retried", (event) => event.waitMs.toFixed());
harness.on("call_finished", (event) => event.undo?.name);
const types: Event["type"][] = ["flow_noted", "undo_declared", "input_parsed", "mode_set", "compacted", "explained", "call_set_aside"];`;

/** The most that the installed package may weigh, in bytes. */
const LARGEST = 1_000_000;

/** The wrappers reach into a session, so they must share one copy of the core with the harness. */
const WRAPPED = `import { createHarness } from "bridle-kernel";
import { governAiTools } from "bridle-kernel/wrap";
const harness = createHarness();
const toolsFor = governAiTools(harness, { twice: { inputSchema: {}, execute: ({ n }) => n * 2 } }, { twice: { risk: "L1" } });
const { twice } = await toolsFor(harness.session(), "Double 21.");
console.log(await twice.execute({ n: 21 }, { toolCallId: "a", messages: [] }));`;

/** A context with the language, timers and three web globals, in which `eval` throws and only our own files load. */
const BARE = `import { readFileSync } from "node:fs";
import vm from "node:vm";
const context = vm.createContext({ setTimeout, clearTimeout, AbortController, structuredClone, URL }, { codeGeneration: { strings: false, wasm: false } });
const modules = new Map();
function load(url) {
  if (!modules.has(url)) modules.set(url, new vm.SourceTextModule(readFileSync(new URL(url), "utf8"), { context, identifier: url }));
  return modules.get(url);
}
const core = load(import.meta.resolve("bridle-kernel/core"));
await core.link((name, from) => load(new URL(name, from.identifier).href));
await core.evaluate();
context.core = core.namespace;
console.log(await vm.runInContext(\`(async () => {
  const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
  const harness = core.createHarness({ tools: [{ name: "twice", inputSchema, run: ({ n }) => n * 2 }] });
  const { status, callId } = await harness.call("twice", { n: "21" });
  let hasEval = true;
  try { eval("1"); } catch { hasEval = false; }
  return [typeof process, hasEval, status, (await harness.session().approve(callId)).output].join(" ");
})()\`, context));`;

const SOURCES = {
  "a tarball": ({ home }) => {
    execFileSync("npm", ["pack", "--silent", "--pack-destination", home], { cwd: ROOT });
    return `${home}/${readdirSync(home)[0]}`;
  },
  "a git URL": () => `git+file://${ROOT}`,
};

for (const [name, sourceOf] of Object.entries(SOURCES)) {
  test(`installed from ${name}, it runs, has its types, and its core needs no Node`, (t) => {
    const folder = scratch(t, {
      "package.json": { type: "module" },
      "typed.ts": TYPED,
      "words.ts": wordsFrom("bridle-kernel"),
      "core-words.ts": wordsFrom("bridle-kernel/core"),
      "bare.js": BARE,
      "wrapped.js": WRAPPED,
    });
    const run = (program, args, env) =>
      execFileSync(program, args, { cwd: folder.dir, encoding: "utf8", env });
    run("npm", ["install", "--silent", sourceOf(folder)]);
    assert.deepEqual(
      readdirSync(folder.path("node_modules")).filter((each) => each[0] !== "."),
      ["bridle-kernel"],
    );
    const size = sizeOf(folder.path("node_modules/bridle-kernel"));
    assert.ok(size <= LARGEST, `The package has ${size} bytes.`);

    assert.match(
      run("node_modules/.bin/bridle", ["demo"], envFor(folder)),
      /Did you mean "get_order".*a person agrees/s,
    );
    // One at a time, because what one file's import merges would show in the others too.
    for (const file of ["typed.ts", "words.ts", "core-words.ts"]) {
      run(`${ROOT}node_modules/.bin/tsc`, ["--noEmit", "--strict", "--module", "nodenext", file]);
    }
    assert.equal(run(process.execPath, ["wrapped.js"]), "42\n");
    assert.equal(
      run(process.execPath, ["--experimental-vm-modules", "--no-warnings", "bare.js"]),
      "undefined false waiting 42\n",
    );
  });
}

function sizeOf(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) =>
    statSync(join(folder, name)),
  );
  return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
}
