// Each parser that we wrote: sound input to start from, and the promise that it must keep.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseJournal } from "../../src/adapters/journal/format.ts";
import { objectSchema } from "../../src/adapters/models/schemas.ts";
import { SseParser } from "../../src/adapters/models/sse.ts";
import { translate } from "../../src/cli/settings/claude-code.ts";
import { SETTINGS_SCHEMA } from "../../src/cli/settings/config-schema.ts";
import { serversIn } from "../../src/cli/settings/mcp-json.ts";
import { scriptsNamed } from "../../src/cli/settings/scripts.ts";
import { passagesOf } from "../../src/extensions/knowledge/passages.ts";
import { verify } from "../../src/extensions/mcp/index.ts";
import { Peer } from "../../src/extensions/mcp/rpc.ts";
import { settingsFrom } from "../../src/extensions/mcp/settings.ts";
import { readCommandLine } from "../../src/governance/commands/command-line.ts";
import { parseCommandPattern } from "../../src/governance/commands/command-patterns.ts";
import { destinationOf, valuesIn } from "../../src/governance/flow/destinations.ts";
import { leakedCalls } from "../../src/governance/leaked-calls/index.ts";
import { matchPath, parsePattern } from "../../src/governance/paths/glob.ts";
import { repair } from "../../src/governance/repair/index.ts";
import { createMask } from "../../src/governance/secrets/mask.ts";
import { parseLine } from "../../src/kernel/input.ts";
import { createKernel } from "../../src/kernel/kernel.ts";
import { splitFrontMatter } from "../../src/platform/front-matter.ts";
import { parseJson } from "../../src/platform/json-file.ts";
import { compileSchema } from "../../src/schema/compile.ts";

const tools = [{ name: "t", inputSchema: { type: "object" }, run() {} }];
const { gate, all } = createKernel({ tools }, [repair, leakedCalls]);
const [leak] = all("review");
const mask = createMask();
const json = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};
/** A refusal is a plain Error. A TypeError or a RangeError is a slip of ours. */
function unlessRefusal(error) {
  if (error.constructor !== Error) throw error;
}
function mayRefuse(work) {
  try {
    return work();
  } catch (error) {
    unlessRefusal(error);
  }
}

const folder = mkdtempSync(join(tmpdir(), "bridle-fuzz-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const PARSERS = {
  "input line": ['geo.find {"a": 1}', (text) => parseLine(text, () => false)],
  repair: [
    '{"a": [1.5e3, true, null], "b": {"c": "x\\u00e9\\n:"}}',
    (text) => {
      const result = gate.check({ id: "1", name: "t", arguments: text });
      assert.doesNotMatch(result.message ?? "", /could not be checked/);
      if (result.ok && result.repairs.length === 0)
        assert.deepEqual(result.input, JSON.parse(text));
    },
  ],
  schema: [
    '{"type":"object","$id":"a","required":["a"],"properties":{"a":{"$ref":"#/$defs/b"}},"$defs":{"b":{"anyOf":[{"items":{"enum":[1]}},{"pattern":"^a"}]}}}',
    (text) => mayRefuse(() => compileSchema(json(text) ?? true))?.({ a: [1, { b: "a" }] }),
  ],
  settings: [
    '{ // c\n"mode": "auto", /* d */ "permissions": {"paths": {"deny": ["a",]}}}',
    (text) => mayRefuse(() => parseJson(text, "f", SETTINGS_SCHEMA)),
  ],
  shell: [
    "A=1 env -i sh -c 'a | b' \"$(c `d` ${e:-$((1))})\" 2>&1 <<E\n$(f)\nE\ncase g in h) { i; };; esac",
    readCommandLine,
  ],
  glob: [
    "!a/**/[b-d]?*.{ts,js}/",
    (text) => matchPath(parsePattern(text).segments, ["a", "x", "aaaaaaaaaaaaaaaaaaaa.ts"]),
  ],
  SSE: [
    ": c\r\nevent: e\ndata: 1\rdata:2\n\n",
    (text) => {
      const parser = new SseParser();
      assert.deepEqual(
        [...text].flatMap((piece) => parser.push(piece)),
        new SseParser().push(text),
      );
    },
  ],
  journal: [
    '{"type":"session_started","version":1,"prev":""}\n{"type":"x","prev":"0"}\n',
    (text) => parseJournal(Buffer.from(text), "f"),
  ],
  "front matter": ["---\nname: 'a' # c\nd: |-\n  b: c\n---\nbody", splitFrontMatter],
  rules: [
    "# [MUST] A-1 v2 {#a}\nVersion: 3\n- [MAY] B-2: x\n```\n#\n```",
    (text) => passagesOf(text, "f", true),
  ],
  secrets: ["sk-abcdefghij0123456789x -----BEGIN PRIVATE KEY-----\nabcdefghij0123456789", mask],
  destinations: [
    'to:a.b@c.example, (https://u:p@h.example:8/x?y). <a href="//d.example"> +44 20 79 发给www.e.example',
    (text) => [text, ...valuesIn(text)].map(destinationOf),
  ],
  "command rule": ["git  push 'a b' --f* *", (text) => mayRefuse(() => parseCommandPattern(text))],
  "hook command": [
    'cd "$BRIDLE_PROJECT_DIR" && python3 -m a.b --x=c.py < ~/d.sh',
    (command) => scriptsNamed([{ values: { hooks: { a: [{ command }] } } }], "/no-such-workspace"),
  ],
  ".mcp.json": [
    '{"servers":{"a":{"url":"http://h/${B:-c}","headers":{"d":1},"tools":["e*"],"f":null}},"g":{"command":"h"}}',
    (text) =>
      mayRefuse(() => {
        const { mcpServers: value = {} } = serversIn(text, ".mcp.json");
        verify({ value, source: ".mcp.json" });
        for (const entry of Object.values(value)) if (entry) settingsFrom(entry, true, String);
      }),
  ],
  "Claude Code's settings": [
    '{"permissions":{"deny":["Bash(git push:*)","Read(//a/**)"]},"hooks":{"PreToolUse":[{"matcher":"Edit|X","hooks":[{"type":"command","command":"b"}]}]}}',
    (text) => {
      writeFileSync(join(folder, "settings"), text);
      return translate([join(folder, "settings")]).catch(unlessRefusal);
    },
  ],
  "schema for a provider": [
    '{"anyOf":[{"properties":{"a":{"items":[{"const":null}],"enum":[[]]}}}],"required":["a"]}',
    (text) => JSON.stringify(objectSchema(json(text), String)),
  ],
  "call written as text": [
    'So:\n```json\n<tool_call>{"name": "t", "arguments": {"a": 1}}</tool_call>\n```',
    (text) => leak({ blocks: [{ type: "text", text }] }, {}),
  ],
  "JSON-RPC": [
    '[{"jsonrpc":"2.0","id":0,"method":"ping","params":{}},{"id":1,"error":{"code":1}}]',
    (text) => new Peer((answer) => JSON.stringify(answer), {}).receive(text),
  ],
};
