import assert from "node:assert/strict";
import { test } from "node:test";
import { Scope } from "../../../src/governance/paths/paths.ts";
import { localPlaces } from "../../../src/platform/places.ts";
import { scratch, useHome } from "../../support/folder.ts";

/** A row is `"read a.txt"`. Gives those that are allowed. */
function allowed(places, paths, rows) {
  const rules = new Scope(places, [{ paths }]);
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

test("wildcards in the workspace's own name are only letters of that name", (t) => {
  for (const name of ["[id]", "a*", "**", "a\\b", "(x|y)+"]) {
    const { path } = scratch(t, { [`${name}/gen/a`]: "", "i/gen/a": "" });
    const paths = { deny: ["gen/a"], roots: [path("")] };
    const others = [`read ${path("i/gen/a")}`, `read ${path("ab/gen/a")}`];
    assertRules(localPlaces(path(name)), paths, ["read gen/b", ...others], ["read gen/a"]);
  }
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

test("keys, agents' credentials and start-up files are known by their kind", (t) => {
  const { dir, home } = scratch(t);
  useHome(t, home);
  const rows = (use, names) => names.split(" ").map((name) => `${use} ${name}`);
  assertRules(
    localPlaces(dir),
    { roots: ["~"] },
    [
      ...rows("read", "id_rsa.pub id_ed25519_sk.pub id_rsa_test.go id_card ~/.codex/config.toml"),
      ...rows("read", ".env.local.example a/.env.test.sample .env.dist ~/.cshrc"),
    ],
    [
      ...rows("read", "id_dsa a/id_ed25519_sk id_ecdsa_sk id_rsa-work id_rsa.bak ssh_host_rsa_key"),
      ...rows("read", "~/.codex/auth.json ~/.claude/.credentials.json ~/.gemini/oauth_creds.json"),
      ...rows("read", "~/.claude.json .env.example.local ~/.ssh/id_rsa.pub"),
      ...rows("write", "~/.config/fish/conf.d/a.fish ~/.tcshrc ~/.kshrc ~/.zlogin ~/.bash_login"),
    ],
  );
});

test("a walk under the rules gives the answers that whole paths get", (t) => {
  const places = localPlaces(scratch(t).dir);
  const names = ["a", "b", "k.pem", ".env", ".git"];
  const below = (paths) => paths.flatMap((path) => names.map((name) => [...path, name]));
  const paths = [below([[]]), below(below([[]])), below(below(below([[]])))].flat();
  const lists = [["*.pem", "!a/k.pem"], ["a/**/b"], ["b/**"], ["**/a/*"]];
  for (const kind of ["deny", "readOnly", "writable"]) {
    for (const list of lists) {
      const rules = new Scope(places, [{ paths: { [kind]: list } }]);
      const top = rules.map().at(places.workspace);
      for (const path of paths) {
        const may = ["write", "read"].find((use) => {
          const target = { use, path: path.join("/") };
          return !(rules.sensitive(target) ?? rules.forbidden(target));
        });
        const walked = path.reduce((spot, name) => spot.into(name), top);
        assert.equal(walked.may, may ?? "nothing", `${kind} ${list} ${path.join("/")}`);
      }
    }
  }
});
