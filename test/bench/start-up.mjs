// What it costs to install and to import.
import { execFileSync } from "node:child_process";
import { figure, interleaved, ROOT, row, timed } from "./measure.mjs";

const node =
  (args, cwd = ROOT) =>
  () =>
    timed(() => execFileSync(process.execPath, args, { cwd }));
const importing = (name, cwd) => node(["--input-type=module", "-e", `import "${name}"`], cwd);
const { bare, ours, ai } = await interleaved(41, {
  bare: importing("node:os"),
  ours: importing("bridle-kernel"),
  ai: importing("ai", `${ROOT}test/peers`),
});
const over = (ms) => `${figure(ms - bare)} ms`;
row("Import, over bare Node", over(ours), "Vercel ai", over(ai), (ours - bare) / (ai - bare), [
  "<=",
  0.25,
]);

const packed = execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], {
  cwd: ROOT,
  encoding: "utf8",
});
const kilobytes = Number(/"unpackedSize": (\d+)/.exec(packed)[1]) / 1000;
row(
  "Installed size, one package",
  `${figure(kilobytes)} kB`,
  "a fixed limit",
  "1 MB",
  kilobytes / 1000,
  ["<=", 1],
);
