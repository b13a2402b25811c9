/**
 * Each part can be deleted, with the parts that import it. What is left of the core must compile,
 * and must govern a call. Every deletion is made in a copy.
 */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { bundle } from "../support/bundle.mjs";
import { ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { importsOf, SRC, sourceFiles } from "../support/imports.ts";

const partOf = (name) => /^governance\/([\w-]+)\//.exec(name)?.[1];
const files = sourceFiles().filter(partOf);

function withImporters(part) {
  const gone = new Set([part]);
  const imports = (name, each) =>
    importsOf(join(SRC, name), { types: true }).some((to) => partOf(relative(SRC, to)) === each);
  for (const each of gone)
    for (const name of files) if (imports(name, each)) gone.add(partOf(name));
  return [...gone];
}

/** The text of harness.ts without the lines that name these folders' parts. */
function listWithout(folders) {
  let text = fs.readFileSync(join(SRC, "harness.ts"), "utf8");
  for (const folder of folders) {
    const [line, names] = new RegExp(`import \\{ (.*) \\} from "./governance/${folder}/.*\n`).exec(
      text,
    );
    text = text
      .replace(line, "")
      .replace(new RegExp(`^  (${names.replaceAll(", ", "|")}),\n`, "gm"), "");
  }
  return text;
}

for (const part of new Set(files.map(partOf))) {
  const gone = withImporters(part);
  test(`the core works without ${gone.join(", ")}`, async (t) => {
    const folder = scratch(t, {
      "package.json": { type: "module" },
      "src/harness.ts": listWithout(gone),
      "tsconfig.json": fs.readFileSync(join(ROOT, "tsconfig.json"), "utf8"),
      node_modules: `-> ${join(ROOT, "node_modules")}`,
    });
    const filter = (path) => !gone.includes(partOf(`${relative(SRC, path)}/`));
    for (const name of ["schema", "kernel", "governance", "session"]) {
      fs.cpSync(join(SRC, name), folder.path(`src/${name}`), { recursive: true, filter });
    }
    const tsc = [join(ROOT, "node_modules/typescript/bin/tsc"), "--noEmit"];
    const { status, stdout } = spawnSync(process.execPath, tsc, {
      cwd: folder.dir,
      encoding: "utf8",
    });
    assert.equal(status, 0, stdout);

    const { createHarness } = await import((await bundle([folder.path("src/harness.ts")]))[0]);
    const pay = { name: "pay", description: "", inputSchema: {}, run: () => "paid" };
    const session = createHarness({ tools: [pay] }).session();
    const waiting = await session.call("pay");
    assert.equal(waiting.status, "waiting");
    assert.equal((await session.approve(waiting.callId)).output, "paid");
  });
}
