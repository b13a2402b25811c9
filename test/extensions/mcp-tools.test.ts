import assert from "node:assert/strict";
import { test } from "node:test";
import { toolFrom } from "../../src/extensions/mcp/tools.ts";

const riskOf = (annotations, settings) =>
  toolFrom({ name: "t", annotations }, { name: "s", settings }).risk;
const SAFE_WRITE = { destructiveHint: false, openWorldHint: false };

test("a server's word on risk counts for nothing unless the settings say so", () => {
  assert.equal(riskOf({ readOnlyHint: true }, {}), "L3");
  assert.equal(riskOf({ readOnlyHint: true }, { trustAnnotations: true }), "L1");
});

test("a believed tool that neither destroys nor reaches outside is L2", () => {
  assert.equal(riskOf(SAFE_WRITE, { trustAnnotations: true }), "L2");
});

test("a hint that is absent, or is not a boolean, counts as the worse answer", () => {
  for (const hints of [
    {},
    { destructiveHint: false },
    { openWorldHint: false },
    { readOnlyHint: "false" },
  ]) {
    assert.equal(riskOf(hints, { trustAnnotations: true }), "L3", JSON.stringify(hints));
  }
});

test("the settings' level for a tool outranks the server's, and that the annotations", () => {
  assert.equal(riskOf({ readOnlyHint: true }, { trustAnnotations: true, risk: "L2" }), "L2");
  assert.equal(riskOf({}, { risk: "L2", tools: { "*": { risk: "L3" }, t: { risk: "L1" } } }), "L1");
});

const outputOf = (result) =>
  toolFrom({ name: "t" }, { name: "s", settings: {}, peer: { request: async () => result } }).run(
    {},
    { attach() {} },
  );

test("texts are joined by lines, and what is not text is named", async () => {
  const content = [
    { type: "text", text: "a" },
    { type: "resource", resource: { uri: "file:///b", text: "b" } },
    { type: "image", mimeType: "image/png", data: "AAAA" },
    { type: "resource_link", uri: "file:///c" },
  ];
  assert.equal(await outputOf({ content }), "a\nb\n[image: image/png]\n[resource_link: file:///c]");
});

test("the structured value is added, unless the text repeats it", async () => {
  const withText = (text, structuredContent) =>
    outputOf({ content: [{ type: "text", text }], structuredContent });
  assert.equal(await outputOf({ content: [], structuredContent: { n: 1 } }), '{"n":1}');
  assert.equal(await withText("Found 1.", { n: 1 }), 'Found 1.\n{"n":1}');
  assert.equal(await withText('{ "n": 1 }', { n: 1 }), '{ "n": 1 }');
  assert.equal(await withText("a", { content: "a" }), "a");
  assert.equal(await outputOf({}), "");
});
