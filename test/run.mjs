// Runs every *.test.ts under test/, or those whose path holds one of the arguments.
// Node 20 neither expands a glob nor finds TypeScript tests in a folder, so they are listed here.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "./support/bundle.mjs";

const testsIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "peers" ? [] : testsIn(path);
    return entry.name.endsWith(".test.ts") ? [path] : [];
  });

const wanted = process.argv.slice(2);
const files = testsIn(fileURLToPath(new URL(".", import.meta.url))).filter(
  (file) => wanted.length === 0 || wanted.some((part) => file.includes(part)),
);
if (files.length === 0) {
  console.error(`No test file matches ${wanted.join(" or ")}.`);
  process.exit(1);
}
const bundles = await bundle(files, { sourcemap: true }).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
// Ctrl-C ends the tests. This process lives on to remove the bundles.
process.on("SIGINT", () => {});
// Node reads these certificates at every start, and no test uses the network.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
const options = ["--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
const { status } = spawnSync(
  process.execPath,
  ["--enable-source-maps", "--test", ...options, ...bundles],
  { env, stdio: "inherit" },
);
process.exit(status ?? 1);
