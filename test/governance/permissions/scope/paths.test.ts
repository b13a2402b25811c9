import assert from "node:assert/strict";
import { test } from "node:test";
import { PathRules } from "../../../../src/governance/permissions/scope/paths.ts";
import { localPlaces } from "../../../../src/platform/places.ts";
import { scratch, useHome } from "../../../support/folder.ts";

/** A row is `"read a.txt"`. Gives those that are allowed. */
function allowed(places, paths, rows) {
  const rules = new PathRules(places, [{ paths }]);
  return rows.filter((row) => {
    const [use, path] = row.split(" ");
    return !(rules.sensitive({ use, path }) ?? rules.forbidden({ use, path }));
  });
}
const assertRules = (places, paths, yes, no) =>
  assert.deepEqual(allowed(places, paths, [...yes, ...no]), yes);

test("a path is judged by where it really leads", (t) => {
  const { dir } = scratch(t, {
    "../project-old/d/x": "",
    out: "-> ../project-old/d",
    dangling: "-> ../new",
  });
  assertRules(
    localPlaces(dir),
    {},
    ["read a/../b", `write ${dir}/new/deep`, "write ..dots"],
    [
      "read ../project-old/d/x",
      "read out/x",
      "write dangling",
      "write out/../y",
      "read /etc/hostname",
    ],
  );
});

test("links are followed in the rule, and in the workspace itself", (t) => {
  const folder = scratch(t, { "real/a": "", alias: "-> real", "../door": "-> project" });
  for (const rule of ["alias", "./alias/", `${folder.path("../door")}/alias/**`]) {
    assertRules(
      localPlaces(folder.path("../door")),
      { deny: [rule] },
      ["read other"],
      ["read real/a", "read alias/a"],
    );
  }
});

test("patterns read as in .gitignore", (t) => {
  assertRules(
    localPlaces(scratch(t).dir),
    { deny: ["*.pem", "!public.pem", "docs/*.md", "project"], readOnly: ["gen", "**/snap/[a-c]?"] },
    ["read public.pem", "read x/docs/a.md", "read gen/a", "write generated/a", "write snap/d1"],
    ["read x/y/k.pem", "read docs/a.md", "write x/gen/a/b", "write t/snap/b1"],
  );
});

test("writable is the only place for writes, and roots add places", (t) => {
  assertRules(
    localPlaces(scratch(t, { "src/out": "-> ../ui" }).dir),
    { writable: ["src"], roots: ["../shared"] },
    ["write src/a", "read ui/a", "read ../shared/a"],
    ["write ui/a", "write src/out/a", "write ../shared/a"],
  );
});

test("credentials are out of reach, and what runs code is never writable", (t) => {
  const { dir, home } = scratch(t, {
    "sub/.env": "-> ../dev.txt",
    innocent: "-> ../home/.aws/credentials",
  });
  useHome(t, home);
  assertRules(
    localPlaces(dir),
    { roots: ["~"] },
    ["read .env.example", "read .git/config", "write .gitignore", "read ~/notes"],
    [
      "read a/.env.local",
      "read sub/.env",
      "read innocent",
      "read ~/.ssh/id",
      "write .git/hooks/x",
      "write .mcp.json",
      "write ~/.bashrc",
    ],
  );
});

test("letter case counts only where the file system thinks so", (t) => {
  const places = localPlaces(scratch(t).dir);
  assertRules(
    { ...places, ignoreCase: false },
    { deny: ["Secret"] },
    ["read secret"],
    ["read Secret"],
  );
  assertRules(
    { ...places, ignoreCase: true },
    { deny: ["Secret"] },
    [],
    ["read sECRET/a", "write .GIT/config"],
  );
});
