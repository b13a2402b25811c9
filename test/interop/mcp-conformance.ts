// Runs the official conformance suite's required client scenarios, but for those of OAuth.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const SUITE = `${ROOT}test/peers/node_modules/@modelcontextprotocol/conformance`;
const CLIENT = `${process.execPath} --import tsx test/interop/conformance-client.mjs`;
// The suite needs Node 22 or later.
const bin = execFileSync("bash", ["test/interop/conda.sh", "node", "nodejs=26"], { cwd: ROOT });
// Its mock servers listen on every interface, so it gets a network that has only loopback.
const CONFINED = [
  "--unshare-net",
  "--die-with-parent",
  "--dev-bind",
  "/",
  "/",
  `${bin}`.trim().concat("/node"),
];

for (const [revision, count] of [
  ["2025-11-25", 4],
  ["2026-07-28", 7],
]) {
  const requirements = readFileSync(`${SUITE}/requirements/${revision}.yaml`, "utf8");
  const required = /^client:\n((?: .*\n)+)/m.exec(requirements)[1].match(/(?<=^ +- )\S+/gm);
  const scenarios = required.filter((name) => !name.startsWith("auth/"));
  assert.equal(scenarios.length, count);

  for (const scenario of scenarios) {
    test(`the client passes ${scenario} of ${revision}`, (t) => {
      const { dir } = scratch(t);
      const args = [
        "client",
        "--command",
        CLIENT,
        "--scenario",
        scenario,
        "--spec-version",
        revision,
        "-o",
        dir,
      ];
      const run = spawnSync("bwrap", [...CONFINED, `${SUITE}/dist/index.js`, ...args], {
        cwd: ROOT,
        encoding: "utf8",
      });
      assert.equal(run.status, 0, run.error ?? run.stdout + run.stderr);
      const checks = JSON.parse(readFileSync(`${dir}/${readdirSync(dir)[0]}/checks.json`, "utf8"));
      const having = (...statuses) => checks.filter(({ status }) => statuses.includes(status));
      assert.deepEqual(having("FAILURE", "WARNING"), []);
      assert.ok(having("SUCCESS").length > 0);
      t.diagnostic(
        `${having("SUCCESS").length} checks passed, ${having("SKIPPED").length} skipped`,
      );
    });
  }
}
