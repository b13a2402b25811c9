import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { bridle } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

function withPipe(t, names) {
  const folder = scratch(t);
  execFileSync("mkfifo", [folder.path("../pipe")]);
  for (const name of names) folder.put(name, `-> ${folder.path("../pipe")}`);
  return folder;
}

test("settings that are a pipe are refused by name", async (t) => {
  for (const name of [".bridle/settings.json", ".mcp.json"]) {
    const { err } = await bridle(withPipe(t, [name]));
    assert.ok(err.includes(`${name} cannot be read: it is a pipe or a device`), err);
  }
});

test("other files that are pipes are left out, and the work goes on", async (t) => {
  const folder = withPipe(t, [".gitignore", ".bridle/skills/a/SKILL.md"]);
  execFileSync("mkfifo", [folder.path("AGENTS.md")]);
  folder.put("plain.txt", "");
  const { out, err } = await bridle(folder, [], { input: "list_files" });
  assert.match(out, /plain\.txt/);
  assert.match(err, /AGENTS.md is left out.*a pipe/);
});

test("a stream that the user names is still read", async (t) => {
  assert.equal((await bridle(scratch(t), ["tools", "--config", "/dev/null"])).code, 0);
});
