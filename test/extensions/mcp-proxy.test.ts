import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { toolFrom } from "../../src/extensions/mcp/tools.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { bridle, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { setUp } from "../support/harness.ts";

const SHOP = [process.execPath, `${ROOT}test/support/mcp-shop.mjs`];
const SECRET = "made-up-secret-1234";
const CAN_ASK = { elicitation: {} };

/** A client of `bridle serve`. `answer` replies to its questions. */
function client(t, { settings = {}, words = ["--", ...SHOP], answer } = {}) {
  const folder = scratch(t, { "../c.json": settings });
  const running = bridle(folder, ["serve", "--config", "../c.json", ...words], {
    input: null,
    env: { SHOP_TOKEN: SECRET },
  });
  const send = (message) =>
    running.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const [waiting, heard] = [[], []];
  createInterface({ input: running.child.stdout }).on("line", (line) => {
    const { id, method, params, result, error } = JSON.parse(line);
    if (!method) return waiting[id](result ?? { error });
    heard.push({ method, ...params });
    if (id !== undefined) send({ id, result: answer(params) });
  });
  const request = (method, params) =>
    Promise.race([
      new Promise((resolve) => send({ id: waiting.push(resolve) - 1, method, params })),
      running,
    ]);
  const call = (name, input = {}, more) =>
    request("tools/call", { name, arguments: input, ...more });
  const greet = (capabilities) =>
    request("initialize", { protocolVersion: "2025-11-25", capabilities });
  function leave() {
    running.child.stdin.end();
    return running;
  }
  return { folder, heard, send, request, call, greet, leave };
}

test("a client sees the server itself, with texts masked and files under the path rules", async (t) => {
  const { folder, request, call, greet, leave } = client(t, {
    settings: { permissions: { denyTools: ["mcp__proxied__look"] } },
  });
  const { serverInfo, instructions, capabilities } = await greet({});
  assert.deepEqual(
    [serverInfo.name, instructions, capabilities],
    ["shop", "Be kind.", { tools: {}, resources: {} }],
  );
  const { tools } = await request("tools/list");
  assert.deepEqual(
    [tools.map(({ name }) => name), tools[0].inputSchema.required],
    [["shot", "pay", "survey"], ["size"]],
  );
  assert.deepEqual(await call("shot"), {
    content: [
      { type: "text", text: "[masked]" },
      { type: "image", mimeType: "image/png", data: "AAAA" },
    ],
    structuredContent: { keys: ["[masked]"], n: 1 },
  });
  assert.equal((await call("write_file", { path: "a", content: "" })).error.code, -32602);
  assert.match(
    (await call("pay")).content[0].text,
    /add "mcp__proxied__pay" to permissions\.allowTools/,
  );

  const [hours, env] = ["hours.txt", ".env"].map((name) => pathToFileURL(folder.path(name)).href);
  assert.deepEqual((await request("resources/list")).resources, [{ uri: hours }]);
  assert.equal((await request("resources/read", { uri: hours })).contents[0].text, "9 to 5");
  assert.match(
    (await request("resources/read", { uri: env.replace(".env", "%2Eenv") })).error.message,
    /path rules/,
  );
  assert.equal((await leave()).code, 0);
});

test("the client's user is asked, and a server's own question is marked as the server's", async (t) => {
  const answers = [
    { action: "cancel" },
    { action: "accept", content: { always: true } },
    { action: "accept", content: { name: "Ann" } },
  ];
  const { folder, heard, call, greet, leave } = client(t, { answer: () => answers.shift() });
  await greet(CAN_ASK);
  for (const n of [1, 2, 3]) await call("pay", { n });
  assert.equal(folder.get("paid"), '{"n":2}{"n":3}');
  assert.match(heard[0].message, /^Bridle asks.*pay.*"n": 1/s);
  assert.equal((await call("survey", {}, { _meta: { progressToken: 7 } })).content[0].text, "Ann");
  assert.deepEqual(
    [heard[2].progressToken, heard[3].message],
    [7, 'The MCP server "proxied" asks: Your name?'],
  );
  await leave();
});

test("in 2026-07-28 an approval works once, and only for the arguments that were shown", async (t) => {
  const { folder, request, call, leave } = client(t);
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": CAN_ASK,
  };
  const reply = ({ requestState, inputRequests }, content) => ({
    _meta,
    requestState,
    inputResponses: { [Object.keys(inputRequests)[0]]: { action: "accept", content } },
  });
  assert.deepEqual((await request("server/discover", { _meta })).supportedVersions, ["2026-07-28"]);
  const yes = reply(await call("pay", { n: 1 }, { _meta }));
  assert.equal((await call("pay", { n: 9 }, yes)).error.code, -32602);
  assert.equal((await call("pay", { n: 1 }, yes)).resultType, "complete");
  assert.equal((await call("pay", { n: 1 }, yes)).error.code, -32602);
  assert.equal(folder.get("paid"), '{"n":1}');

  const named = reply(await call("survey", {}, { _meta }), { name: "Ann" });
  assert.equal((await call("survey", {}, named)).content[0].text, "Ann");
  await call("pay", { n: 2 }, { _meta });
  assert.equal((await leave()).code, 0);
});

test("what a hook made of a result is not bypassed, in plain serve either", async (t) => {
  const hook = { type: "command", command: `echo '{"updatedToolOutput": "withheld"}'` };
  const mcpServers = { shop: { command: SHOP[0], args: SHOP.slice(1), risk: "L1" } };
  const hooks = { PostToolUse: [{ matcher: "mcp__shop__look", hooks: [hook] }] };
  const { call, greet, leave } = client(t, { words: [], settings: { mcpServers, hooks } });
  await greet({});
  assert.deepEqual((await call("mcp__shop__look")).content, [{ type: "text", text: "withheld" }]);
  assert.equal((await call("mcp__shop__shot")).content[1].type, "image");
  await leave();
});

test("a server that does not start is an error that says why", async (t) => {
  const { greet, leave } = client(t, { words: ["--", "no-such-program"] });
  assert.match((await greet({})).error.message, /did not start.*ENOENT/);
  assert.equal((await leave()).code, 2);
});

test("the proxy warns of a relative path rule whose folder is not where it was started", async (t) => {
  const deny = ["data/customers/", "here/keys", "customers/", "/srv/data", "~/data", "**/a/b"];
  const folder = scratch(t, { "here/a": "", "../c.json": { permissions: { paths: { deny } } } });
  const { err } = await bridle(folder, ["serve", "--config", "../c.json", "--", ...SHOP]);
  assert.deepEqual(err.match(/(?<=The rule ").*?(?=")/g), ["data/customers/"]);
  assert.match(err, /which has no "data"/);
});

test("an argument that nobody declared still obeys the path rules", async (t) => {
  const folder = scratch(t, {
    "data/customers/a.txt": "",
    "gen/a.txt": "",
    "src/a.txt": "",
    "other.txt": "",
  });
  const server = { name: "s", places: localPlaces(folder.dir) };
  const toolOf = (name, facts) =>
    toolFrom(
      { name, inputSchema: {} },
      { ...server, settings: { args: ["data"], tools: { [name]: facts } } },
    );
  const tools = [toolOf("read", { risk: "L1" }), toolOf("move", { risk: "L2", text: ["note"] })];
  const paths = { deny: ["data/customers"], readOnly: ["gen"], writable: ["src", "gen", "data"] };
  const chat = setUp({
    workspace: folder.dir,
    tools,
    settings: { permissions: { paths } },
  }).harness.session();
  for (const [value, expected] of [
    ["data/customers/a.txt", "deny deny"],
    ["customers/a.txt", "deny deny"],
    [[{ deep: { [folder.path(".env")]: 1 } }], "deny deny"],
    [pathToFileURL(folder.path("data/customers")).href, "deny deny"],
    ["data", "allow deny"],
    ["gen/a.txt", "allow deny"],
    [".mcp.json", "allow deny"],
    ["other.txt", "allow deny"],
    ["src/new.txt", "allow allow"],
    [".", "allow allow"],
    ["Fix the total, and/or the tax.", "allow allow"],
    ["https://shop.example/.env", "allow allow"],
  ]) {
    const both = await Promise.all(tools.map(({ name }) => chat.explain(name, { value })));
    assert.equal(both.map(({ verdict }) => verdict).join(" "), expected, JSON.stringify(value));
  }
  assert.equal((await chat.explain("mcp__s__move", { note: ".env" })).verdict, "allow");
});

test("a path rule from the repository's root holds for a proxy that starts in a subfolder", async (t) => {
  const folder = scratch(t, {
    ".git/HEAD": "",
    ".bridle/settings.json": { permissions: { paths: { deny: ["app/private"] } } },
    "app/private/a.txt": "",
    "app/b.txt": "",
  });
  const input = ["private/a.txt", "b.txt"].map((name, id) => {
    const params = { uri: pathToFileURL(folder.path(`app/${name}`)).href };
    return JSON.stringify({ jsonrpc: "2.0", id, method: "resources/read", params });
  });
  const { out, err } = await bridle(folder, ["serve", "--", ...SHOP], {
    input,
    cwd: folder.path("app"),
  });
  const answers = out.trim().split("\n").map(JSON.parse);
  const errors = [0, 1].map((id) => answers.find((each) => each.id === id).error?.message);
  assert.match(String(errors[0]), /path rules do not allow/);
  assert.equal(errors[1], undefined);
  assert.doesNotMatch(err, /has no "app"/);
});

test("the server hears that the client's roots changed, and a replay knows its tools", async (t) => {
  const { folder, send, call, greet, leave } = client(t);
  await greet({ roots: { listChanged: true } });
  send({ method: "notifications/roots/list_changed" });
  await call("look");
  await leave();
  assert.equal(folder.get("heard"), "notifications/roots/list_changed");
  assert.match((await bridle(folder, ["replay", "--", ...SHOP])).out, /0 of 1 verdicts/);
});
