import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { programOf } from "../support/bundle.mjs";

/** A few seconds' worth. `npm run check -- simulate` plays more. */
const SEEDS = "600";

// The seeds play in a process of their own, because the test runner tracks every promise.
test("the guarantees hold under generated calls, decisions, aborts, crashes and faults", async () => {
  const program = await programOf(fileURLToPath(new URL("command.ts", import.meta.url)));
  const { status, stdout, stderr } = spawnSync(process.execPath, [...program, SEEDS]);
  assert.equal(status, 0, String(stderr));
  assert.match(String(stdout), new RegExp(`^${SEEDS} seeds from 1 passed`));
});
