import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { LockedError, lock } from "../../src/platform/lock.ts";
import { sandboxProblem } from "../../src/platform/sandbox.ts";
import { bundle } from "../support/bundle.mjs";
import { launch, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const NEEDS_SANDBOX = { skip: process.env.REQUIRE_SANDBOX ? false : sandboxProblem() };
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

test(
  "a holder in another container keeps its lock, until it is killed",
  NEEDS_SANDBOX,
  async (t) => {
    const folder = scratch(t);
    const source = `import { lock } from ${JSON.stringify(module)};
    lock("l"); console.log("held"); setInterval(() => {}, 1000);`;
    const container = [
      "--dev-bind",
      "/",
      "/",
      "--unshare-pid",
      "--proc",
      "/proc",
      "--die-with-parent",
    ];
    const node = [process.execPath, "--input-type=module", "-e", source];
    const holder = launch([...container, ...node], { program: "bwrap", cwd: folder.dir });
    await holder.waitFor(/held/);
    assert.throws(() => lock(folder.path("l")), /in another container/);
    holder.child.kill("SIGKILL");
    await holder;
    lock(folder.path("l"), 10_000)();
  },
);

test("a holder that cannot be seen or asked is believed", (t) => {
  const folder = scratch(t);
  const release = lock(folder.path("l"));
  const [mine] = fs.readdirSync(folder.path("l"));
  release();
  const unseen = mine.replace(/^\d+/, "4194999").replace(/\+\d*(\+flock)?$/, "+1");
  folder.put(`l/${unseen}`, "");
  assert.throws(() => lock(folder.path("l")), /If that has ended, delete/);
});
