/** The built book, on a plain file server, under a path that it was not built for. */
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { ROOT } from "../../lessons/kit/folders.ts";

const PATH = "/some/other/path/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Builds the book, unless `BOOK` names a folder that has it. */
export async function serveBook() {
  const build = () => execSync("npm run book -- build", { cwd: ROOT, encoding: "utf8" });
  const folder = process.env.BOOK ?? build().trimEnd().split("\n").at(-1);
  const fileAt = ({ pathname }) =>
    pathname.startsWith(PATH) &&
    join(folder, decodeURI(pathname.slice(PATH.length - 1)).replace(/\/$/, "/index.html"));
  const server = createServer(async (request, response) => {
    const file = fileAt(new URL(request.url, "http://localhost"));
    const body = file && (await readFile(file).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}${PATH}`;
  return { folder, url, fileAt, close: () => server.close().closeAllConnections() };
}
