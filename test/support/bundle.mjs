/**
 * Starting a program through tsx takes most of a second, and the tests start hundreds. So each
 * program is joined into one file of JavaScript first, by the esbuild that tsx brings.
 *
 * A bundle is never stale: each run has a new folder, and removes it when it ends. The processes
 * of one run find that folder in TEST_BUNDLES.
 */
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const building = new Map();

/** Node's arguments for running a program. It is bundled once a run. */
export function programOf(entry) {
  if (!building.has(entry)) building.set(entry, shared(entry));
  return building.get(entry);
}

/**
 * Bundles each entry, and returns the paths. With `swap`, the file `mine` replaces `real`.
 * A source map slows each start, so only the test files ask for one.
 */
export async function bundle(entries, { swap, sourcemap = false } = {}) {
  const require = createRequire(import.meta.url);
  const { build } = createRequire(require.resolve("tsx"))("esbuild");
  const outdir = fs.mkdtempSync(join(runFolder(), "part-"));
  const load = ({ path }) => sourceOf(path === swap?.real ? swap.mine : path);
  await build({
    entryPoints: entries.map((entry) => ({ in: entry, out: nameOf(entry) })),
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
    target: `node${process.versions.node}`,
    sourcemap,
    sourcesContent: false,
    logLevel: "silent",
    plugins: [{ name: "in-place", setup: (hooks) => hooks.onLoad({ filter: /\.m?[jt]s$/ }, load) }],
  });
  return entries.map((entry) => join(outdir, `${nameOf(entry)}.mjs`));
}

async function shared(entry) {
  const path = join(runFolder(), `${nameOf(entry)}.mjs`);
  if (!fs.existsSync(path)) {
    const [made] = await bundle([entry]);
    // A rename is atomic, so another process never starts half a file.
    fs.renameSync(made, path);
  }
  return [path];
}

/** A module finds its neighbours through `import.meta`, so it is told where its source is. */
function sourceOf(path) {
  const url = pathToFileURL(path);
  const contents = fs
    .readFileSync(path, "utf8")
    .replace(/\bimport\.meta\.url\b/g, () => JSON.stringify(url))
    .replace(/\bimport\.meta\.resolve\(\s*"(\.[^"]*)",?\s*\)/g, (_, name) =>
      JSON.stringify(new URL(name, url)),
    );
  return { contents, loader: path.endsWith("ts") ? "ts" : "js", resolveDir: dirname(path) };
}

function nameOf(entry) {
  return relative(ROOT, entry).replace(/[^\w-]+/g, "_");
}

function runFolder() {
  if (!process.env.TEST_BUNDLES) {
    fs.mkdirSync(join(ROOT, ".cache"), { recursive: true });
    const folder = fs.mkdtempSync(join(ROOT, ".cache", "bundles-"));
    process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
    process.env.TEST_BUNDLES = folder;
  }
  return process.env.TEST_BUNDLES;
}
