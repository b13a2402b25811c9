// Installs the package outside the checkout, both ways, and uses it as a stranger would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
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

    assert.match(
      run("node_modules/.bin/bridle", ["demo"], envFor(folder)),
      /Did you mean "get_order".*a person agrees/s,
    );
    run(`${ROOT}node_modules/.bin/tsc`, [
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "typed.ts",
    ]);
    assert.equal(run(process.execPath, ["wrapped.js"]), "42\n");
    assert.equal(
      run(process.execPath, ["--experimental-vm-modules", "--no-warnings", "bare.js"]),
      "undefined false waiting 42\n",
    );
  });
}
