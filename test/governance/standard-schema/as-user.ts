/** Compiles a user's file against the package's declarations, with the options of `tsc --init`. */
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { launch, ROOT } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";

const compilerOptions = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: true,
  noEmit: true,
  module: "nodenext",
  types: ["node"],
  typeRoots: [`${ROOT}node_modules/@types`],
  paths: { "bridle-kernel": ["./bridle/index.d.ts"] },
};

/** `source` may import "bridle-kernel", and the packages in the folder `modules`. */
export async function assertCompiles(t, source, modules = `${ROOT}node_modules`) {
  const folder = scratch(t, {
    "user.ts": source,
    "package.json": '{ "type": "module" }',
    // As in the build, every part's declarations are merged into the kernel's.
    "tsconfig.json": JSON.stringify({ compilerOptions, include: ["user.ts", "bridle"] }),
  });
  symlinkSync(modules, folder.path("node_modules"));
  async function tsc(cwd, ...args) {
    const { code, out } = await launch(args, { program: `${ROOT}node_modules/.bin/tsc`, cwd });
    assert.equal(code, 0, out);
  }
  await tsc(ROOT, "--emitDeclarationOnly", "--noCheck", "--outDir", folder.path("bridle"));
  await tsc(folder.dir);
}
