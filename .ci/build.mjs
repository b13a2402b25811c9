// Builds dist/. Node spends about a millisecond on each module that it loads, so the modules are
// joined into a few files. White space is removed, but names are kept, so that a stack trace can be
// read. The joiner is the esbuild that tsx brings.
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve, sep } from "node:path";

const require = createRequire(import.meta.url);
const { build } = createRequire(require.resolve("tsx"))("esbuild");
const read = (path) => readFileSync(path, "utf8");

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
  added.has(path) ? { contents: read(path) + added.get(path), loader: "ts" } : undefined;

rmSync("dist", { recursive: true, force: true });
await build({
  ...options,
  plugins: [
    { name: "one-library", setup: (hooks) => hooks.onLoad({ filter: /\.ts$/ }, withLibrary) },
  ],
});

const tsc = join(dirname(require.resolve("typescript/package.json")), "bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });

// A part merges its types into the kernel's interfaces. No declaration names the part, so tsc drops
// the import of it. Each entry point gets these imports back, through one file that has them all.
const types = readdirSync("dist", { recursive: true }).filter((name) => name.endsWith(".d.ts"));
const merging = types.filter((name) => /^declare module "\./m.test(read(join("dist", name))));
const importOf = (name) => `import "./${name.replaceAll(sep, "/").replace(/d\.ts$/, "ts")}";\n`;
writeFileSync("dist/merged.d.ts", merging.sort().map(importOf).join(""));
const entries = ["index.d.ts", "core.d.ts", "wrap.d.ts"].map((name) => join("dist", name));
for (const entry of entries) appendFileSync(entry, importOf("merged.d.ts"));

// Keep only the types that an entry point leads to.
const IMPORT = /(?:from |import[ (]|declare module )"(\.[^"]+)\.[jt]s"/g;
const wanted = new Set(entries);
for (const file of wanted) {
  for (const [, path] of read(file).matchAll(IMPORT))
    wanted.add(join(dirname(file), `${path}.d.ts`));
}
for (const name of types) {
  if (!wanted.has(join("dist", name))) rmSync(join("dist", name));
}
