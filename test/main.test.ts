// The other tests run a bundle of the command line. These run its source.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bridle, ROOT } from "./support/cli.ts";
import { scratch } from "./support/folder.ts";

test("the source starts through tsx, and knows its version", async (t) => {
  const { version } = JSON.parse(readFileSync(`${ROOT}package.json`, "utf8"));
  const { code, out } = await bridle(scratch(t), ["--version"], { source: true });
  assert.deepEqual([code, out], [0, `${version}\n`]);
});

test("the source runs a tool that is written in TypeScript", async (t) => {
  const folder = scratch(t, {
    "t.mts": `const word: string = "typed";
      export default [{ name: "say", description: "Says a word.", inputSchema: { type: "object" }, run: () => word }];`,
  });
  const { out } = await bridle(folder, ["--tools", "t.mts", "--mode", "auto"], { input: "say" });
  assert.equal(out, "typed\n");
});
