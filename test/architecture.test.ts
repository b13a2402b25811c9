import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support/cli.ts";
import { closureOf, importsOf, SRC, sourceFiles } from "./support/imports.ts";

const LAYERS = [
  /^(schema|kernel|session|loop)\//,
  /^(governance|context)\//,
  /^harness\.ts/,
  /^platform\//,
  /^(models|tools|journal|knowledge|extensions|evals)\//,
  /^(cli\/|main\.ts|index\.ts|core\.ts)/,
];
const layerOf = (name) => LAYERS.findIndex((pattern) => pattern.test(name));
const short = (file) => (file.startsWith("/") ? relative(SRC, file) : file);
const edges = sourceFiles().flatMap((from) =>
  importsOf(join(SRC, from)).map((to) => [from, short(to)]),
);

test("imports run one way, and none is of a package", () => {
  assert.ok(edges.length > 300);
  const isWrong = ([from, to]) =>
    to.startsWith("node:")
      ? layerOf(from) <= 2
      : !(layerOf(to) >= 0 && layerOf(to) <= layerOf(from));
  assert.deepEqual(edges.filter(isWrong), []);
  assert.equal(JSON.parse(readFileSync(`${ROOT}package.json`, "utf8")).dependencies, undefined);
});

test("the core's entry point reaches nothing of Node's", () => {
  assert.deepEqual(
    closureOf(join(SRC, "core.ts")).filter((name) => name.startsWith("node:")),
    [],
  );
});

test("an extension's folder is known only to itself and to its line in the table", () => {
  const folderOf = (name) => /^extensions\/\w+\//.exec(name)?.[0];
  const strangers = edges.filter(([from, to]) => folderOf(to) && folderOf(to) !== folderOf(from));
  assert.deepEqual([...new Set(strangers.map(([from]) => from))], ["cli/settings/extensions.ts"]);
});

test("--help loads no provider, MCP or storage code", () => {
  const loaded = closureOf(join(SRC, "main.ts"), { lazy: false }).map(short);
  assert.deepEqual(
    loaded.filter((name) => layerOf(name) > 0 && layerOf(name) < 5),
    [],
  );
});

test("every module opens with why it exists", () => {
  assert.deepEqual(
    sourceFiles().filter((name) => !/^(#!.*\n)?\/\*\*/.test(readFileSync(join(SRC, name), "utf8"))),
    [],
  );
});

test("the library exports these names and no others", async () => {
  const core =
    "ModelError compileSchema complete createHarness defineTool failover scriptedModel".split(" ");
  const node = "builtinTools createModel createShortlist fileJournal knowledge shortlist".split(
    " ",
  );
  assert.deepEqual(Object.keys(await import("../src/core.ts")), core);
  assert.deepEqual(Object.keys(await import("../src/index.ts")), [...core, ...node].sort());
});
