import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { LARGEST_EDIT } from "../../../src/adapters/tools/files.ts";
import { builtinTools, createHarness } from "../../../src/index.ts";
import { scratch } from "../../support/folder.ts";

function open(t, files, settings) {
  const folder = scratch(t, files);
  const tools = builtinTools({ workspace: folder.dir, backups: () => folder.home });
  const session = createHarness({ workspace: folder.dir, tools, settings }).session();
  const say = async (name, input) => (await session.call(name, input)).output;
  return {
    ...folder,
    session,
    say,
    code: async (name, input) => (await session.call(name, input)).code,
  };
}
const utf16be = (text) => Buffer.from(text, "utf16le").swap16();

test("an edit changes the match and no other byte", async (t) => {
  const rows = [
    ["\uFEFFa\r\nb\r\nc\n", { old: "a\nb", new: "$&\n$1" }, "\uFEFF$&\r\n$1\r\nc\n"],
    ["x\r\nlast", { old: "last", new: "1\n2" }, "x\r\n1\r\n2"],
    ["a\na\r\n", { old: "a", new: "b\nb", all: true }, "b\nb\nb\r\nb\r\n"],
    ["café 東京", { old: "é 東", new: "ü" }, "cafü京"],
    [Buffer.from("\xe9=1", "latin1"), { old: "1", new: "2" }, Buffer.from("\xe9=2", "latin1")],
    [utf16be("\uFEFFé\r\nb"), { old: "é\nb", new: "ü\nc" }, utf16be("\uFEFFü\r\nc")],
  ];
  for (const [before, edit, after] of rows) {
    const { say, path } = open(t, { f: before });
    await say("edit_file", { path: "f", ...edit });
    assert.deepEqual(fs.readFileSync(path("f")), Buffer.from(after));
  }
});

test("an edit that is not certain fails, and shows the nearest line", async (t) => {
  const { say, code, get } = open(t, {
    f: "aaa\n  const total = 1;\n",
    old: Buffer.from([0xe9, 0x61]),
  });
  assert.match(
    await say("edit_file", { path: "f", old: "const totl = 1;", new: "" }),
    /line 2: " {2}const total/,
  );
  assert.equal(await code("edit_file", { path: "f", old: "aa", new: "" }), "ambiguous");
  assert.equal(await code("edit_file", { path: "old", old: "a", new: "é" }), "encoding");
  assert.equal(get("f"), "aaa\n  const total = 1;\n");
});

test("a write keeps the mode and the link, and leaves nothing behind", async (t) => {
  const { say, path, get, dir } = open(t, { real: "1", link: "-> real" });
  fs.chmodSync(path("real"), 0o750);
  await say("write_file", { path: "link", content: "2" });
  assert.deepEqual([get("real"), fs.statSync(path("real")).mode & 0o777], ["2", 0o750]);
  assert.deepEqual(fs.readdirSync(dir), ["link", "real"]);
});

test("a file too large to change is refused", async (t) => {
  const { code, path } = open(t, { big: "" });
  fs.truncateSync(path("big"), LARGEST_EDIT + 1);
  assert.equal(await code("edit_file", { path: "big", old: "a", new: "b" }), "too_large");
});

test("the question shows the change as a diff", async (t) => {
  const { session } = open(t, { f: "1\n2\n3\n4\n5\n6\n7\n" }, { mode: "careful" });
  await session.call("edit_file", { path: "f", old: "5", new: "five" });
  assert.equal(session.pending()[0].preview, "@@ f, line 3\n 3\n 4\n-5\n+five\n 6\n 7");
});

test("a read is paged, and knows what it cannot read", async (t) => {
  const long = Array.from({ length: 2001 }, (_, n) => n + 1).join("\n");
  const files = {
    long,
    wide: utf16be("\uFEFFé"),
    bin: Buffer.from([1, 0, 0, 2]),
    "d/x": "",
    line: `${"a".repeat(2e6)}z`,
  };
  const { say, code, path } = open(t, files);
  execFileSync("mkfifo", [path("pipe")]);
  assert.match(await say("read_file", { path: "long" }), /\n2000\n.*"offset": 2001/);
  assert.match(await say("read_file", { path: "long", offset: 5, limit: 2 }), /^5\n6\n\[/);
  assert.equal(await say("read_file", { path: "wide" }), "é");
  assert.match(await say("read_file", { path: "line" }), /aaa…$/);
  const codes = await Promise.all(
    ["bin", "d", "pipe", "none"].map((name) => code("read_file", { path: name })),
  );
  assert.deepEqual(codes, ["binary", "not_a_file", "not_a_file", "not_found"]);
});

test("a missing file's message names a readable file of that name, or list_files", async (t) => {
  const { say } = open(t, { "data/prices.txt": "tea 14", "data/.env": "KEY=1" });
  const edit = { path: "prices.txt", old: "14", new: "15" };
  assert.match(await say("read_file", { path: "prices.txt" }), /Call read_file .*"data\/prices/);
  assert.match(await say("edit_file", edit), /Call edit_file .*"data\/prices/);
  assert.match(await say("read_file", { path: "hours.txt" }), /no such file. Call list_files/);
  assert.doesNotMatch(await say("read_file", { path: ".env" }), /data/);
});

test("a search for a glob is told which words to search for", async (t) => {
  const { say } = open(t, {});
  assert.match(await say("search_files", { pattern: "*.invoice" }), /Call again with "invoice"/);
  assert.match(await say("search_files", { pattern: "(" }), /Try a simpler pattern/);
});

test("a listing and a search skip what is ignored, and count what is withheld", async (t) => {
  const names = [
    "a.ts",
    "b.log",
    "keep.log",
    "build/c.ts",
    "sub/d.js",
    "sub/e.log",
    ".env",
    "secret/f.ts",
  ];
  const files = {
    ...Object.fromEntries(names.map((name) => [name, "hit"])),
    ".gitignore": "*.log\r\n!keep.log\n/build/\n",
    loop: "-> .",
  };
  const { say } = open(t, files, { permissions: { paths: { deny: ["secret"] } } });
  assert.equal(
    await say("search_files", { pattern: "h.t" }),
    "a.ts:1: hit\nkeep.log:1: hit\nsub/d.js:1: hit\n[2 withheld by the path rules.]",
  );
  assert.equal(await say("list_files", { path: "sub" }), "sub/d.js");
  assert.match(await say("list_files", { pattern: "*.{ts,js}" }), /^a\.ts\nsub\/d\.js\n\[/);
});

test("a search stops at 200 matches, and a listing at 1,000 files", async (t) => {
  const { say } = open(
    t,
    Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`f${n}`, "x"])),
  );
  assert.equal((await say("search_files", { pattern: "x" })).split("\n").length, 201);
  assert.match(await say("list_files", {}), /Stopped at 1000/);
});

test("a pattern cannot hang a search", async (t) => {
  const { code } = open(t, { f: `${"a".repeat(60)}!` });
  for (const pattern of ["^(a+)+$", "("])
    assert.equal(await code("search_files", { pattern, path: "f" }), "bad_pattern");
  assert.equal(await code("list_files", { pattern: "{a,b}".repeat(9) }), "bad_pattern");
});

test("undo goes back one change at a time, and only over what it wrote", async (t) => {
  const { say, session, get, put } = open(t, { a: "old" }, { mode: "auto" });
  await say("edit_file", { path: "a", old: "old", new: "new" });
  await say("run_command", { command: "true" });
  await say("write_file", { path: "b", content: "b" });
  put("b", "theirs");
  assert.deepEqual([(await session.undo()).code, get("b")], ["changed", "theirs"]);
  put("b", "b");
  await session.undo();
  assert.match((await session.undo()).output, /"true" cannot be undone/);
  await session.undo();
  assert.deepEqual(
    [get("a"), get("b"), (await session.undo()).output],
    ["old", undefined, "There is nothing to undo."],
  );
  assert.equal(
    (await session.call("undo_write_file", { path: "a", expected: "" })).code,
    "unknown_tool",
  );
});

test("a file is not written back with the mask in place of its secret", async (t) => {
  const { say, code } = open(t, {
    f: `key = ghp_${"a1".repeat(18)}\n.sk-fading-circle-container-large {}`,
  });
  const content = "key = [masked]\n.sk-fading-circle-container-large {}";
  assert.equal(await code("write_file", { path: "f", content }), "masked");
  assert.equal(await say("read_file", { path: "f" }), content);
});

test("one file that is too slow for a pattern is named, and the others are searched", async (t) => {
  const { say } = open(t, { a: `${"a".repeat(60)}!`, b: "aa" });
  assert.match(await say("search_files", { pattern: "^(a+)+$" }), /^b:1: aa\n\[Gave up on a/);
});

test("a write takes the BOM, encoding and line endings that the read hid", async (t) => {
  const rows = [
    ["\uFEFFa\r\nb\r\n", "\uFEFFa\r\nx\r\ny\r\n"],
    ["a\nb\r\na\r\n\r\n", "a\nx\r\ny\r\na\r\n\r\n"],
    ["a\r\nb", "a\r\nx\r\ny"],
    ["b\n", "x\ny\n"],
    ["a\rc\r", "a\rc\r"],
    [utf16be("\uFEFFé\r\nb\r\n"), utf16be("\uFEFFé\r\nx\r\ny\r\n")],
  ];
  for (const [before, after] of rows) {
    const { say, path } = open(t, { f: before });
    const content = (await say("read_file", { path: "f" })).replace("b", "x\ny");
    await say("write_file", { path: "f", content });
    assert.deepEqual(fs.readFileSync(path("f")), Buffer.from(after));
  }
});

test("a write does not erase a change that the session has not read", async (t) => {
  const { say, code, put, get, session } = open(t, { f: "a\nb\n" });
  const write = () => code("write_file", { path: "f", content: "a\nb\n" });
  await say("read_file", { path: "f" });
  await say("edit_file", { path: "f", old: "a", new: "c" });
  assert.equal(await write(), undefined);
  await session.undo();
  assert.equal(await write(), undefined);
  put("f", "theirs\nb\n");
  await say("edit_file", { path: "f", old: "b", new: "c" });
  await say("read_file", { path: "f", offset: 2 });
  assert.deepEqual([await write(), get("f")], ["changed", "theirs\nc\n"]);
  await say("read_file", { path: "f" });
  assert.equal(await write(), undefined);
});

test("what a session read is kept with its backups, or else in memory", async (t) => {
  const { dir: workspace, home, put } = scratch(t, {});
  const shared = builtinTools({ workspace });
  for (const tools of [() => builtinTools({ workspace, backups: () => home }), () => shared]) {
    const call = (id, name, input) =>
      createHarness({ workspace, tools: tools() }).session(id).call(name, input);
    put("f", "a");
    await call("one", "read_file", { path: "f" });
    put("f", "b");
    assert.equal((await call("one", "write_file", { path: "f", content: "c" })).code, "changed");
    assert.equal((await call("two", "write_file", { path: "f", content: "c" })).status, "ok");
  }
});

test("a file in a legacy encoding is named as such, and no character of it is damaged", async (t) => {
  // In Shift JIS, the second byte of the first character is a backslash.
  const bytes = Buffer.from("\x95\\ n = 1\n", "latin1");
  const { say, code, path } = open(t, { f: bytes, sound: "\uFFFD" });
  const content = await say("read_file", { path: "f" });
  assert.match(content, /n = 1\n\[This file is not UTF-8/);
  assert.equal(await code("write_file", { path: "f", content }), "encoding");
  assert.equal(await code("edit_file", { path: "f", old: "\\", new: "/" }), "encoding");
  assert.deepEqual(fs.readFileSync(path("f")), bytes);
  assert.equal(await say("read_file", { path: "sound" }), "\uFFFD");
});

test("an edit whose result would be too large is refused", async (t) => {
  const { code } = open(t, { f: "a".repeat(100_000) });
  const edit = { path: "f", old: "a", new: "b".repeat(9_000), all: true };
  assert.equal(await code("edit_file", edit), "too_large");
});

test("a name that looks the same is suggested, unless the rules withhold it", async (t) => {
  const files = { "cafe\u0301/a\u202Fb": "", "x\u00A0y": "" };
  const { say } = open(t, files, { permissions: { paths: { deny: ["x\u00A0y"] } } });
  const path = "caf\u00E9/a b";
  const hint = /Did you mean "cafe\\u0301\/a\\u202fb"/;
  assert.match(await say("read_file", { path }), hint);
  assert.match(await say("write_file", { path, content: "" }), hint);
  assert.match(await say("read_file", { path: "x y" }), /no such file/);
});

test("the question about an edit that would fail shows its arguments", async (t) => {
  const { session } = open(t, { f: "a" }, { mode: "careful" });
  await session.call("edit_file", { path: "f", old: "b", new: "surprise" });
  assert.match(session.pending()[0].preview, /will fail.*"new": "surprise"/s);
});

test("a .gitignore above the workspace counts, unless it ignores the workspace", async (t) => {
  const files = { ".git/HEAD": "", "app/a.log": "", "app/b": "", "app/c": "" };
  const { path, put } = scratch(t, files);
  const workspace = path("app");
  const harness = createHarness({ workspace, tools: builtinTools({ workspace }) });
  put(".gitignore", "*.log\n/app/b\n");
  assert.equal((await harness.call("list_files", {})).output, "c");
  put(".gitignore", "*\n");
  assert.equal((await harness.call("list_files", {})).output, "a.log\nb\nc");
});

test("a search matches by line in files of any size, and judges a symlink by its target", async (t) => {
  const big = `${"x\n".repeat(40_000)}hit`;
  const files = { "d/a": "x\r\nhit\r\nx", "d/big": big, ".env": "hit", "d/link": "-> ../.env" };
  const { say } = open(t, files);
  for (const pattern of ["^hit$", "(?<!\\s)hit(?!\\s)"]) {
    assert.equal(
      await say("search_files", { pattern, path: "d" }),
      "d/a:2: hit\nd/big:40001: hit\n[1 withheld by the path rules.]",
    );
  }
  assert.match(await say("list_files", { path: "d", pattern: "/big" }), /^d\/big\n\[/);
});

test("a pattern that begins with ! lists the files that do not match", async (t) => {
  const { say } = open(t, { "a.md": "", "d/b.md": "", "d/c.ts": "" });
  assert.equal(await say("list_files", { pattern: "!*.md" }), "d/c.ts");
});

test("what a sub-agent reads or writes does not count as seen by its parent", async (t) => {
  const { dir: workspace, put, get } = scratch(t, { f: "a" });
  const harness = createHarness({ workspace, tools: builtinTools({ workspace }) });
  await harness.call("read_file", { path: "f" });
  put("f", "a b");
  const helper = harness.session("helper", { parent: "default" });
  await helper.call("read_file", { path: "f" });
  assert.equal((await harness.call("write_file", { path: "f", content: "c" })).code, "changed");
  await helper.call("write_file", { path: "f", content: "a b d" });
  assert.equal((await harness.call("write_file", { path: "f", content: "c" })).code, "changed");
  assert.equal(get("f"), "a b d");
});
