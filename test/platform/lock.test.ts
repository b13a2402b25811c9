import assert from "node:assert/strict";
import { test } from "node:test";
import { LockedError, lock } from "../../src/platform/lock.ts";
import { bundle } from "../support/bundle.mjs";
import { launch, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const [module] = await bundle([`${ROOT}src/platform/lock.ts`]);
const withLock = (folder, body) => {
  const source = `import fs from "node:fs"; import { lock } from ${JSON.stringify(module)}; ${body}`;
  return launch(["--input-type=module", "-e", source], { cwd: folder.dir });
};

test("a lock keeps others out until its holder is killed", async (t) => {
  const folder = scratch(t);
  const holder = withLock(folder, 'lock("l"); console.log("held"); setInterval(() => {}, 1000);');
  await holder.waitFor(/held/);
  assert.throws(() => lock(folder.path("l")), LockedError);
  holder.child.kill("SIGKILL");
  await holder;
  lock(folder.path("l"))();
});

test("four processes that count under the lock lose no count", async (t) => {
  const folder = scratch(t, { n: "0" });
  const count = `for (let i = 0; i < 200; i++) {
    const release = lock("l", 60000);
    fs.writeFileSync("n", String(Number(fs.readFileSync("n")) + 1));
    release();
  }`;
  await Promise.all([1, 2, 3, 4].map(() => withLock(folder, count)));
  assert.equal(folder.get("n"), "800");
});
