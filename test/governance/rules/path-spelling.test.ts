import assert from "node:assert/strict";
import { test } from "node:test";
import { Scope } from "../../../src/governance/paths/paths.ts";
import { idleRules } from "../../../src/governance/rules/idle.ts";
import { localPlaces } from "../../../src/platform/places.ts";
import { scratch } from "../../support/folder.ts";

test("a path rule with backslashes, or with several paths, holds or is reported", (t) => {
  const places = localPlaces(scratch(t).dir);
  for (const [kind, rule, path, wanted] of [
    ["deny", ".\\customers\\*", "customers/a", "denied"],
    ["deny", "customers\\", "customers/a", "denied"],
    ["readOnly", "**\\gen\\\\*.js", "a/gen/b.js", "denied"],
    ["deny", "app/\\[id\\]", "app/[id]", "denied"],
    ["deny", "C:\\customers", "customers", "reported"],
    ["writable", "src\\lib", "src/lib/a", "denied reported"],
    ["roots", "..\\lib", "a", "reported"],
    ["deny", "*.key, *.pem", "a.pem", "denied reported"],
    ["deny", "*.key *.pem", "a.pem", "denied reported"],
    ["deny", "a\\b;c/", "a/b", "denied reported"],
    ["deny", "Smith, John", "John", "reported"],
    ["deny", "Smith\\, John", "Smith, John", "denied"],
    ["deny", "*.{key,pem}", "a.pem", "denied"],
    ["deny", "My Files/", "My", ""],
  ]) {
    const permissions = { paths: { [kind]: [rule] } };
    const denied = new Scope(places, [permissions]).forbidden({ path, use: "write" }) && "denied";
    const reported = idleRules({ permissions }, []).length > 0 && "reported";
    assert.equal([denied, reported].filter(Boolean).join(" "), wanted, rule);
  }
});
