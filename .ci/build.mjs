// Builds dist/. Node spends about a millisecond on each module that it loads, so the modules are
// joined into a few files. White space is removed, but names are kept, so that a stack trace can be
// read. The joiner is the esbuild that tsx brings.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";

const require = createRequire(import.meta.url);
const { build } = createRequire(require.resolve("tsx"))("esbuild");

const options = {
  entryPoints: ["src/index.ts", "src/core.ts", "src/wrap.ts", "src/main.ts"],
  outdir: "dist",
  chunkNames: "parts/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  charset: "utf8",
  minifyWhitespace: true,
  lineLimit: 120,
};

// Modules share a file if the same entry points reach them. Each lazily loaded part reaches another
// subset of the library, which would cut that into thirty files, so here each imports all of it.
const { metafile } = await build({ ...options, write: false, metafile: true });
const lazy = Object.values(metafile.outputs)
  .flatMap(({ entryPoint }) => entryPoint ?? [])
  .filter((path) => !options.entryPoints.includes(path))
  .map((path) => resolve(path));
const library = `import ${JSON.stringify(resolve("src/index.ts"))};`;
// For the same reason the wrappers import all of the core, and so still nothing of Node's.
const added = new Map(lazy.map((path) => [path, library]));
added.set(resolve("src/wrap.ts"), 'import "./core.ts";');
const withLibrary = ({ path }) =>
  added.has(path)
    ? { contents: readFileSync(path, "utf8") + added.get(path), loader: "ts" }
    : undefined;

rmSync("dist", { recursive: true, force: true });
await build({
  ...options,
  plugins: [
    { name: "one-library", setup: (hooks) => hooks.onLoad({ filter: /\.ts$/ }, withLibrary) },
  ],
});

const tsc = join(dirname(require.resolve("typescript/package.json")), "bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });

// Keep only the types that an export leads to.
const wanted = new Set(["dist/index.d.ts", "dist/core.d.ts", "dist/wrap.d.ts"]);
for (const file of wanted) {
  for (const [, path] of readFileSync(file, "utf8").matchAll(
    /(?:from |import\()"(\.[^"]+)\.[jt]s"/g,
  )) {
    wanted.add(join(dirname(file), `${path}.d.ts`));
  }
}
for (const name of readdirSync("dist", { recursive: true })) {
  if (name.endsWith(".d.ts") && !wanted.has(join("dist", name))) rmSync(join("dist", name));
}
