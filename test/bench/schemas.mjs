// Validation and the shortlist, on the Berkeley Function Calling Leaderboard's tools and calls.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { built, figure, interleaved, peer, row, timed, us } from "./measure.mjs";

const { compileSchema, createShortlist } = await built("index");
const [Ajv, { Validator }, MiniSearch, lunr] = [
  "ajv",
  "@cfworker/json-schema",
  "minisearch",
  "lunr",
].map(peer);
const read = (name) =>
  readFileSync(join(process.argv[2], name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const cases = read("calls.jsonl").flatMap(({ tools, calls }) =>
  calls
    .filter(({ id }) => id.endsWith("/valid"))
    .map((call) => {
      const { inputSchema: schema } = tools.find(({ name }) => name === call.name);
      return { call, schema };
    }),
);

const perCase = (repeats, isValid) => async () => {
  const ms = await timed(() => {
    for (let round = 0; round < repeats; round++)
      for (const each of cases) assert.ok(isValid(each));
  });
  return (ms * 1000) / (repeats * cases.length);
};

// This comes first. Once V8 has seen validators being kept, it makes new ones in its slower old space.
const once = await interleaved(
  15,
  {
    ours: perCase(
      1,
      ({ schema, call }) => compileSchema(schema)(call.expect.arguments).length === 0,
    ),
    theirs: perCase(
      1,
      ({ schema, call }) => new Validator(schema, "2020-12").validate(call.expect.arguments).valid,
    ),
  },
  3,
);
row(
  "Compile a schema and validate once",
  `${figure(once.ours)} µs`,
  "cfworker",
  `${figure(once.theirs)} µs`,
  once.ours / once.theirs,
  ["<=", 1],
);

const ajv = new Ajv({ strict: false, validateFormats: false });
for (const each of cases) {
  Object.assign(each, { ours: compileSchema(each.schema), ajv: ajv.compile(each.schema) });
}
const call = await interleaved(
  15,
  {
    ours: perCase(30, ({ ours, call }) => ours(JSON.parse(call.arguments)).length === 0),
    ajv: perCase(30, ({ ajv, call }) => ajv(JSON.parse(call.arguments))),
  },
  20,
);
row("Parse and validate a call", us(call.ours), "Ajv", us(call.ajv), call.ours / call.ajv, [
  "<=",
  1.67,
]);

const [tools, queries] = [read("tools.jsonl"), read("queries.jsonl")];
const words = (text) => text.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^\p{L}\p{N}]+/gu, " ");
const documents = tools.map(({ name, description, inputSchema: { properties = {} } }) => {
  const parameters = Object.entries(properties).map(
    ([key, { description = "" }]) => `${key} ${description}`,
  );
  return { id: name, text: words([name, description, ...parameters].join(" ")) };
});
const mini = new MiniSearch({ fields: ["text"] });
mini.addAll(documents);
const lunrIndex = lunr(function () {
  this.field("text");
  for (const document of documents) this.add(document);
});
const shortlist = createShortlist(tools);
const recall = (search) =>
  queries.reduce((sum, { query, relevant }) => {
    const found = search(query).slice(0, 5);
    return sum + relevant.filter((name) => found.includes(name)).length / relevant.length;
  }, 0) / queries.length;
const ours = recall((query) => shortlist(query, 5).map(({ name }) => name));
const others = {
  MiniSearch: recall((query) => mini.search(words(query)).map(({ id }) => id)),
  lunr: recall((query) => lunrIndex.search(words(query)).map(({ ref }) => ref)),
};
for (const [name, theirs] of Object.entries(others)) {
  row("The shortlist's recall@5", figure(ours), name, figure(theirs), ours / theirs, [">=", 1]);
}
