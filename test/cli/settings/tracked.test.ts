import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { sandboxProblem } from "../../../src/platform/sandbox.ts";
import { bridle, envFor } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";

const needsSandbox = { skip: sandboxProblem() };

function repository(t) {
  const folder = scratch(t, { "secrets/k.txt": "TOPVALUE\n", "a.txt": "open\n" });
  const git = (...args) =>
    execFileSync("git", args, { cwd: folder.path("."), env: envFor(folder) });
  git("init", "--quiet");
  git("add", ".");
  git("config", "core.fsmonitor", "touch monitored; false");
  folder.put("notes/draft.txt", "untracked");
  return folder;
}

function diff(folder, deny) {
  folder.put("../given.json", { sandbox: true, permissions: { paths: { deny } } });
  const input = [
    'run_command {"command":"git -c core.fsmonitor= grep --cached TOPVAL"}',
    "/approve",
  ];
  return bridle(folder, ["--config", "../given.json", "--mode", "auto"], { input });
}

test("the user is warned of a denied file that Git tracks", needsSandbox, async (t) => {
  const folder = repository(t);
  for (const rule of ["secrets/", "./secrets/**", "k.*", "k.{txt,md}", folder.path("secrets")]) {
    const { out, err } = await diff(folder, [rule]);
    assert.match(err, /secrets\/k.txt is denied, but Git has a copy/, rule);
    assert.match(out, /TOPVALUE/, "If this no longer leaks, take the warning out.");
  }
  assert.equal(existsSync(folder.path("monitored")), false);
  assert.doesNotMatch((await diff(folder, ["notes/"])).err, /Git has a copy/);
});

test("denying .git too, as the warning says, hides the copy", needsSandbox, async (t) => {
  const { out, err } = await diff(repository(t), ["secrets/", ".git"]);
  assert.match(out, /not a git repository/i);
  assert.doesNotMatch(out + err, /TOPVALUE|Git has a copy/);
});

test("the warning also comes in a subfolder of the repository", needsSandbox, async (t) => {
  const folder = repository(t);
  const given = folder.put("../given.json", { sandbox: true });
  folder.put(".bridle/settings.json", { permissions: { paths: { deny: ["secrets/k.txt"] } } });
  for (const from of ["secrets", "notes"]) {
    const { err } = await bridle(folder, ["tools", "--config", given], { cwd: folder.path(from) });
    assert.match(err, /k.txt is denied, but Git has a copy/, from);
  }
});
