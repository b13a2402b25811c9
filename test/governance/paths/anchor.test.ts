import assert from "node:assert/strict";
import { test } from "node:test";
import { builtinTools, createHarness } from "../../../src/index.ts";
import { scratch } from "../../support/folder.ts";

test("tools made for one workspace are refused by the harness of another", (t) => {
  const { dir, path } = scratch(t, { "a/x": "", alias: "-> a" });
  const tools = builtinTools({ workspace: path("a") });
  const namesBoth = ({ message }) =>
    [`${path("a")},`, `${dir}.`, '"workspace"'].every((part) => message.includes(part));
  assert.throws(() => createHarness({ workspace: dir, tools }), namesBoth);
  for (const tool of tools.slice(2)) {
    assert.throws(() => createHarness({ workspace: dir, tools: [tool] }), namesBoth);
  }
  const renamed = { ...tools.at(-1), name: "shell" };
  assert.throws(() => createHarness({ workspace: dir }).tools.register(renamed), namesBoth);
  createHarness({ workspace: path("alias"), tools });
  createHarness({ workspace: dir, tools: tools.filter(({ name }) => name === "echo") });
});
