import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support/cli.ts";
import { closureOf, importsOf, SRC, sourceFiles } from "./support/imports.ts";

/** A file may import from its own layer and from those listed before it. */
const LAYERS = [
  /^schema\//,
  /^kernel\//,
  /^governance\//,
  /^session\//,
  /^harness\.ts/,
  /^platform\//,
  /^adapters\//,
  /^extensions\//,
  /^(cli\/|main\.ts|index\.ts|core\.ts|wrap\.ts)/,
];
const layerOf = (name) => LAYERS.findIndex((pattern) => pattern.test(name));
const isCore = (name) => layerOf(name) <= layerOf("harness.ts") && name !== "kernel/main.ts";
const short = (file) => (file.startsWith("/") ? relative(SRC, file) : file);
const importsBy = new Map(
  sourceFiles().map((name) => [name, importsOf(join(SRC, name), { types: true }).map(short)]),
);
const edges = [...importsBy].flatMap(([from, names]) => names.map((to) => [from, to]));

test("imports run one way, and none is of a package", () => {
  assert.ok(edges.length > 300);
  const isWrong = ([from, to]) =>
    to.startsWith("node:") ? isCore(from) : !(layerOf(to) >= 0 && layerOf(to) <= layerOf(from));
  assert.deepEqual(edges.filter(isWrong), []);
  assert.equal(JSON.parse(readFileSync(`${ROOT}package.json`, "utf8")).dependencies, undefined);
});

test("no file imports itself through others, even by a type or by import()", () => {
  const reachedFrom = (start) => {
    const reached = new Set([start]);
    for (const each of reached) for (const to of importsBy.get(each) ?? []) reached.add(to);
    return reached;
  };
  assert.deepEqual(
    edges.filter(([from, to]) => reachedFrom(to).has(from)),
    [],
  );
});

test("src/ has eight folders", () => {
  const folders = new Set(sourceFiles().flatMap((name) => /^\w+(?=\/)/.exec(name) ?? []));
  const expected = "adapters cli extensions governance kernel platform schema session";
  assert.deepEqual([...folders].sort(), expected.split(" "));
});

test("a part reaches another only through its index, and only harness.ts knows them all", () => {
  const partOf = (name) => /^governance\/[\w-]+\//.exec(name)?.[0];
  const isWrong = ([from, to]) =>
    isCore(from) &&
    partOf(to) !== undefined &&
    partOf(to) !== partOf(from) &&
    (!to.endsWith("/index.ts") || !(partOf(from) || from === "harness.ts"));
  assert.deepEqual(edges.filter(isWrong), []);
});

test("the entry points of the core and the wrappers reach nothing of Node's", () => {
  assert.deepEqual(
    ["core.ts", "wrap.ts"]
      .flatMap((entry) => closureOf(join(SRC, entry)))
      .filter((name) => name.startsWith("node:")),
    [],
  );
});

test("an extension's folder is known only to itself and to where it is assembled", () => {
  const folderOf = (name) => /^extensions\/(?!knowledge)\w+\//.exec(name)?.[0];
  const strangers = edges.filter(([from, to]) => folderOf(to) && folderOf(to) !== folderOf(from));
  assert.deepEqual([...new Set(strangers.map(([from]) => from))].sort(), [
    "cli/settings/extensions.ts",
    "index.ts",
  ]);
});

test("--help loads no provider, MCP or storage code", () => {
  const loaded = closureOf(join(SRC, "main.ts"), { lazy: false }).map(short);
  assert.deepEqual(
    loaded.filter((name) => layerOf(name) > layerOf("kernel/") && layerOf(name) < layerOf("cli/")),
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
    "ModelError compileSchema complete createHarness defineTool failover postgresJournal scriptedModel".split(
      " ",
    );
  const node = "builtinTools createModel createShortlist fileJournal knowledge mcp shortlist".split(
    " ",
  );
  assert.deepEqual(Object.keys(await import("../src/core.ts")), core);
  assert.deepEqual(Object.keys(await import("../src/wrap.ts")), [
    "governAgentsTools",
    "governAiTools",
    "governToolApproval",
  ]);
  assert.deepEqual(Object.keys(await import("../src/index.ts")), [...core, ...node].sort());
});
