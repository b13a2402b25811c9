// What it costs to install and to import.
import { execFileSync } from "node:child_process";
import { figure, interleaved, ROOT, row, timed } from "./measure.mjs";

const node =
  (args, cwd = ROOT) =>
  () =>
    timed(() => execFileSync(process.execPath, args, { cwd }));
const importing = (name, cwd) => node(["--input-type=module", "-e", `import "${name}"`], cwd);
const { bare, ours, core, ai, help } = await interleaved(61, {
  bare: importing("node:os"),
  ours: importing("bridle-kernel"),
  core: importing("bridle-kernel/core"),
  ai: importing("ai", `${ROOT}test/peers`),
  help: node(["dist/main.js", "--help"]),
});
const over = (ms) => `${figure(ms - bare)} ms`;
row("Import, over bare Node", over(ours), `ai ${over(ai)}`, (ours - bare) / (ai - bare), [
  "<=",
  0.25,
]);
row("Import of the core alone", over(core), `ai ${over(ai)}`, (core - bare) / (ai - bare));
row("`bridle --help`, over bare Node", over(help), "");

const packed = execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], {
  cwd: ROOT,
  encoding: "utf8",
});
const kilobytes = Number(/"unpackedSize": (\d+)/.exec(packed)[1]) / 1000;
row("Installed size, one package", `${figure(kilobytes)} kB`, "600 kB", kilobytes / 600, ["<=", 1]);
