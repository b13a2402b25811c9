import assert from "node:assert/strict";
import { test } from "node:test";
import { createHarness, PARTS } from "../../../src/harness.ts";
import { assemble } from "../../../src/session/assemble.ts";
import { memoryJournal, tool } from "../../support/harness.ts";

const without = (name, options) =>
  assemble(
    PARTS.filter((part) => part.name !== name),
    options,
  );

test("a near miss of any declared field is refused, and other fields are the tool's own", () => {
  for (const [typo, meant] of [
    ["undofor", "undoFor"],
    ["rate_limit", "rateLimit"],
    ["instruct", "instructs"],
    ["untrustd", "untrusted"],
  ]) {
    const tools = [tool("a", { [typo]: true })];
    assert.throws(() => createHarness({ tools }), new RegExp(`"${typo}".*"${meant}"`));
  }
  const own = tool("a", { category: "shop", instructions: "Be brief.", trusted: true });
  assert.equal(createHarness({ tools: [own] }).tools.get("a"), own);
});

test("each word that a part declares is refused when that part is missing", () => {
  const only = (word, kind) =>
    PARTS.filter(({ declares }) => declares?.[kind]?.[word]).length === 1;
  let tried = 0;
  for (const { name, declares = {} } of PARTS) {
    const { tool: fields = {}, settings = {}, options = [], rules = {} } = declares;
    const attempts = [
      ...Object.keys(fields)
        .filter((word) => only(word, "tool"))
        .map((word) => [word, { tools: [tool("a", { [word]: true })] }]),
      ...Object.keys(settings).map((word) => [word, { settings: { [word]: 1 } }]),
      ...Object.keys(rules).map((word) => [word, { settings: { permissions: { [word]: [] } } }]),
      ...options.map((word) => [word, { [word]: [] }]),
    ];
    for (const [word, given] of attempts) {
      assert.throws(() => without(name, given), new RegExp(word), `${word} without ${name}`);
      tried++;
    }
  }
  assert.ok(tried > 25);
  assert.throws(() => without("roles").session("s", { role: "reviewer" }), /"role"/);
});

test("a key of access() that no part judges denies the call", async () => {
  for (const [name, access] of [
    ["flow", { sends: ["a@shop.example"] }],
    ["paths", { reads: ["a"] }],
    ["commands", { command: "true" }],
    ["sandbox", { sandbox: { confined: true } }],
  ]) {
    const { code, output } = await without(name, {
      tools: [tool("a", { access: () => access })],
    }).call("a");
    assert.equal(code, "denied");
    assert.match(output, new RegExp(`not "${Object.keys(access)[0]}"`));
  }
});

test("a stored guard keeps its session shut for a harness that would not enforce it", async () => {
  const page = () => [tool("page", { untrusted: true })];
  for (const [name, word, use] of [
    ["flow", "flow_noted", (harness) => harness.call("page")],
    ["roles", "role", (harness) => harness.session("default", { role: "reviewer" }).call("page")],
    ["modes", "mode", (harness) => Object.assign(harness.session(), { mode: "plan" }).call("page")],
  ]) {
    const journal = memoryJournal();
    await use(createHarness({ journal, tools: page() }));
    assert.throws(() => without(name, { journal }).session(), new RegExp(word));
  }
});
