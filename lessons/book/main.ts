/** `npm run book` serves the book on loopback. `npm run book -- build` makes a static folder. */
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../src/kernel/outcome.ts";
import { ROOT } from "../kit/folders.ts";
import { makeMovable, PLACEHOLDER } from "./movable.ts";
import { BOOK, stage } from "./stage.ts";

async function main(words: string): Promise<void> {
  if (words !== "" && words !== "build") throw new Error("Usage: npm run book [-- build]");
  install();
  await stage();
  const { build, createServer } = await import("vitepress");
  if (words === "build") {
    const outDir = join(ROOT, ".cache", "book");
    await build(BOOK, { outDir, base: PLACEHOLDER });
    makeMovable(outDir);
    console.log(outDir);
    return;
  }
  const server = await (await createServer(BOOK, { host: "127.0.0.1" })).listen();
  console.log(`The book is at ${server.resolvedUrls?.local[0]}`);
  console.log("Ctrl-C stops it. Start it again after you change a page.");
}

function install(): void {
  // npm writes this file last, so an install that was cut off is done again.
  if (existsSync(join(BOOK, "node_modules", ".package-lock.json"))) return;
  console.error("Installing VitePress in lessons/book. This needs the network, once.");
  execSync("npm ci --include=dev --no-audit --no-fund", { cwd: BOOK, stdio: ["ignore", 2, 2] });
}

await main(process.argv.slice(2).join(" ")).catch((error) => {
  console.error(messageOf(error));
  process.exit(1);
});
