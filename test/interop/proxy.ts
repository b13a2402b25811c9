// The official servers, directly and through `bridle serve --`, with the official clients of both generations.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { envFor, ROOT, TSX } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const peers = createRequire(`${ROOT}test/peers/`);
const serverOf = (name) =>
  `${ROOT}test/peers/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`;
const [one, two] = [
  peers("@modelcontextprotocol/sdk/client/index.js"),
  peers("@modelcontextprotocol/client"),
];
const options = { capabilities: { elicitation: { form: {} } } };
const identity = { name: "test", version: "1" };

const FIRST = {
  create: () => new one.Client(identity, options),
  Transport: peers("@modelcontextprotocol/sdk/client/stdio.js").StdioClientTransport,
  elicit: peers("@modelcontextprotocol/sdk/types.js").ElicitRequestSchema,
  call: (client, params, more) => client.callTool(params, undefined, more),
};
const SECOND = {
  create: () => new two.Client(identity, options),
  Transport: peers("@modelcontextprotocol/client/stdio").StdioClientTransport,
  elicit: "elicitation/create",
  call: (client, params, more) => client.callTool(params, more),
};
const pinned = { ...options, versionNegotiation: { mode: { pin: "2026-07-28" } } };
const MODERN = { ...SECOND, create: () => new two.Client(identity, pinned) };

/** Connects a client that says yes to every question. With `settings`, it goes through the proxy. */
async function connect(t, kind, folder, words, settings) {
  const config = settings && folder.put("../guarded.json", settings);
  const proxy = config
    ? [...TSX, `${ROOT}src/main.ts`, "serve", "--config", config, "--", process.execPath]
    : [];
  const [client, asked] = [kind.create(), []];
  client.setRequestHandler(kind.elicit, ({ params }) => {
    asked.push(params.message);
    return { action: "accept", content: params.requestedSchema.required ? { name: "Ann" } : {} };
  });
  const env = envFor(folder, { MEMORY_FILE_PATH: folder.path("memory.jsonl") });
  const args = [...proxy, ...words];
  await client.connect(
    new kind.Transport({ command: process.execPath, args, cwd: folder.dir, env, stderr: "ignore" }),
    { timeout: 120_000 },
  );
  t.after(() => client.close());
  const call = (name, input = {}, more = {}) => kind.call(client, { name, arguments: input }, more);
  return { client, call, asked };
}

const STATIC = "demo://resource/static/document/architecture.md";
const SESSIONS = {
  async everything({ client, call }) {
    const progress = [];
    const onprogress = ({ progress: done }) => progress.push(done);
    return [
      await call("echo", { message: "héllo 👋" }),
      await call("get-tiny-image"),
      await call("get-structured-content", { location: "Chicago" }),
      await call("get-annotated-message", { messageType: "error", includeImage: true }),
      await call("get-resource-links", { count: 2 }),
      await call("get-resource-reference"),
      await call("trigger-elicitation-request"),
      await call("trigger-long-running-operation", { duration: 1.5, steps: 3 }, { onprogress }),
      // The last report can arrive with the result, and the clients then drop it.
      progress.slice(0, 2),
      await client.listResources(),
      await client.listResourceTemplates(),
      await client.readResource({ uri: STATIC }),
      await client.listPrompts(),
      await client.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } }),
      await client.complete({
        ref: { type: "ref/prompt", name: "completable-prompt" },
        argument: { name: "department", value: "E" },
      }),
    ];
  },
  filesystem: async ({ call }) => [
    await call("read_text_file", { path: "a.txt" }),
    await call("read_text_file", { path: "missing.txt" }),
    await call("read_media_file", { path: "dot.png" }),
    await call("write_file", { path: "b.txt", content: "new" }),
    await call("edit_file", { path: "b.txt", edits: [{ oldText: "new", newText: "newer" }] }),
    await call("move_file", { source: "b.txt", destination: "c.txt" }),
    await call("directory_tree", { path: "." }),
  ],
  memory: async ({ call }) => [
    await call("create_entities", {
      entities: [{ name: "Miso", entityType: "cat", observations: ["sleeps"] }],
    }),
    await call("search_nodes", { query: "cat" }),
    await call("delete_entities", { entityNames: ["Miso"] }),
    await call("read_graph"),
  ],
};

/** All that a client learns, less the time of day, the folder's name and the fields of an era. */
async function transcript(t, kind, name, settings) {
  const folder = scratch(t, { "a.txt": "hello", "dot.png": "not really a picture" });
  const session = await connect(
    t,
    kind,
    folder,
    [serverOf(name), ...(name === "filesystem" ? ["."] : [])],
    settings,
  );
  const { client } = session;
  const { tools } = await client.listTools();
  const answers = [
    client.getServerVersion(),
    client.getInstructions(),
    // A tool that runs only as a task is not listed, and 2026-07-28 has no field `execution`.
    tools
      .filter(({ execution }) => execution?.taskSupport !== "required")
      .map(({ execution: _, ...tool }) => tool),
    ...(await SESSIONS[name](session)),
  ];
  const text = JSON.stringify(answers, (key, value) =>
    /^(ttlMs|cacheScope|resultType)$/.test(key) ? undefined : value,
  );
  return JSON.parse(text.replaceAll(folder.dir, "DIR").replace(/\d+:\d\d:\d\d/g, "TIME"));
}

for (const name of Object.keys(SESSIONS)) {
  test(`server-${name} gives the same answers through the proxy`, async (t) => {
    assert.deepEqual(await transcript(t, FIRST, name, {}), await transcript(t, FIRST, name));
    // The servers do not speak 2026-07-28, so only the proxy lets that client reach them.
    const direct = await transcript(t, SECOND, name);
    assert.deepEqual(await transcript(t, SECOND, name, {}), direct);
    assert.deepEqual(await transcript(t, MODERN, name, {}), direct);
  });
}

test("with the README's settings, no tool of server-filesystem reaches the denied folder", async (t) => {
  const folder = scratch(t, {
    "customers/ann.txt": "private",
    "a.txt": "open",
  });
  symlinkSync("customers", folder.path("alias"));
  const settings = { permissions: { paths: { deny: ["customers/"] } } };
  const { client, call, asked } = await connect(
    t,
    FIRST,
    folder,
    [serverOf("filesystem"), "."],
    settings,
  );
  const others = {
    content: "x",
    pattern: "*",
    edits: [{ oldText: "private", newText: "x" }],
    source: "a.txt",
    destination: "b.txt",
  };
  const spellings = [
    "customers",
    "customers/ann.txt",
    "./customers/new.txt",
    "alias/ann.txt",
    folder.path("customers/ann.txt"),
    "../project/customers",
    pathToFileURL(folder.path("customers")).href,
  ];

  let tried = 0;
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    const { required = [] } = inputSchema;
    for (const key of required.filter((each) => /^(paths?|source|destination)$/.test(each))) {
      for (const path of spellings) {
        const input = Object.fromEntries(required.map((each) => [each, others[each]]));
        const { content } = await call(name, {
          ...input,
          [key]: key === "paths" ? ["a.txt", path] : path,
        });
        assert.match(content[0].text, /denied by path_rules/, `${name} ${key} ${path}`);
        tried++;
      }
    }
  }
  assert.ok(tried >= 14 * spellings.length, String(tried));
  assert.deepEqual([folder.get("customers/ann.txt"), asked], ["private", []]);
  assert.equal((await call("read_text_file", { path: "a.txt" })).content[0].text, "open");
});
