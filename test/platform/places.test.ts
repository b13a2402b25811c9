import assert from "node:assert/strict";
import { test } from "node:test";
import { localPlaces } from "../../src/platform/places.ts";
import { scratch } from "../support/folder.ts";

function resolved(t, files, path) {
  const { dir, put, path: at } = scratch(t);
  for (const [name, content] of Object.entries(files))
    put(name, content.replace("ABSOLUTE", at("")));
  return localPlaces(dir).resolve(path).replace(dir, "");
}

test("dots and doubled slashes are followed, whether or not anything exists", (t) => {
  assert.equal(resolved(t, {}, "a/./b/..//new"), "/a/new");
});

test("a link is followed from the folder that it is in", (t) => {
  assert.equal(resolved(t, { "a/link": "-> ../b", "b/x": "" }, "a/link/x"), "/b/x");
});

test("a link may be absolute, lead to another link, or lead to nothing yet", (t) => {
  assert.equal(resolved(t, { one: "-> ABSOLUTE/two", two: "-> missing" }, "one"), "/missing");
});

test("after a link, .. is the parent of where it leads", (t) => {
  assert.equal(resolved(t, { link: "-> deep/down", "deep/down/x": "" }, "link/../y"), "/deep/y");
});

test("a loop of links throws", (t) => {
  assert.throws(() => resolved(t, { a: "-> b", b: "-> a" }, "a"), /loop/);
});

test("a .. in a symlink's target is followed on the disk too", (t) => {
  const files = { one: "-> two/../y", two: "-> deep/down", "deep/down/x": "" };
  assert.equal(resolved(t, files, "one"), "/deep/y");
});

test("an absolute path starts at the root, and not in the workspace", (t) => {
  assert.equal(localPlaces(scratch(t).dir).resolve("/no-such-folder/x"), "/no-such-folder/x");
});
