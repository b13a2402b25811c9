/**
 * Builds the playground into one HTML file. A copy of the pipeline would drift from the real one,
 * so the page bundles src/ itself. Three imports are pointed at probe.ts, in this bundle only.
 */
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "esbuild";
import { stepNames } from "./step-names.ts";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const SRC = resolve(HERE, "../../src");

const STYLES = ["page.css", "panels.css", "pipeline.css"];

/** Each file in kernel/call, and the import of it that the probe replaces. */
const PROBED = new Map([
  ["pipeline.ts", "step.ts"],
  ["judge.ts", "chain.ts"],
  ["breakers.ts", "breaker.ts"],
]);

export async function buildPage(path = resolve(SRC, "../.cache/playground.html")): Promise<string> {
  const script = withLf(await bundle());
  const style = STYLES.map((name) => read(join(HERE, "view", name))).join("");
  // The browser itself then refuses any request, and any script but this one.
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}`;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  const page = read(join(HERE, "view/page.html"))
    .replace("<!-- script -->", () => `<script>${script}</script>`)
    .replace("<!-- style -->", () => `${head}<style>${style}</style>`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, page);
  return path;
}

async function bundle(): Promise<string> {
  const require = createRequire(import.meta.url);
  const esbuild: typeof import("esbuild") = createRequire(require.resolve("tsx"))("esbuild");
  const unseen = new Set(PROBED.keys());
  const probe: Plugin = {
    name: "probe",
    setup(hooks) {
      hooks.onResolve({ filter: /\.ts$/ }, ({ importer, path }) => {
        // Unlike a comparison of strings, this allows for either slash and either case on Windows.
        const file = relative(join(SRC, "kernel", "call"), importer);
        if (!path.endsWith(`/${PROBED.get(file)}`)) return undefined;
        unseen.delete(file);
        return { path: join(HERE, "probe.ts") };
      });
    },
  };
  const { outputFiles } = await esbuild.build({
    entryPoints: [join(HERE, "main.ts")],
    absWorkingDir: dirname(SRC),
    bundle: true,
    write: false,
    target: "es2023",
    define: { STEP_NAMES: JSON.stringify(stepNames()) },
    plugins: [probe],
  });
  for (const file of unseen) {
    throw new Error(`${file} no longer imports ${PROBED.get(file)}. Update PROBED in build.ts.`);
  }
  return outputFiles.map(({ text }) => text).join("");
}

function read(path: string): string {
  return withLf(readFileSync(path, "utf8"));
}

/** A browser turns CRLF into LF before it checks a hash. */
function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
