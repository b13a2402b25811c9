/**
 * VitePress builds a site for one fixed path. So the book is built for a placeholder, and this puts
 * in its place the path at which a page finds itself. It throws if a placeholder is left anywhere.
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

export const PLACEHOLDER = "/BOOK-IS-HERE/";

/** The app keeps the sidebar when it goes to another page, where a relative link would be wrong. */
const FIX_LINKS = `for (const link of document.querySelectorAll('a[href^="."]')) link.href = link.href`;

export function makeMovable(folder: string): void {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!/\.(html|js|css)$/.test(name)) continue;
    const path = join(folder, name);
    const text = readFileSync(path, "utf8");
    if (!text.includes(PLACEHOLDER)) continue;
    const top = `${relative(dirname(path), folder).replaceAll("\\", "/") || "."}/`;
    const moved = name.endsWith(".html") ? inPage(text, top) : inScript(text);
    if (moved.includes(PLACEHOLDER)) throw new Error(`${name} still depends on the book's path.`);
    writeFileSync(path, moved);
  }
}

function inPage(html: string, top: string): string {
  const findBase = `window.BOOK_BASE = new URL("${top}", location).pathname`;
  const setBase = "__VP_SITE_DATA__.base = BOOK_BASE";
  return html
    .replaceAll(PLACEHOLDER, top)
    .replace("</body>", `<script>${findBase}; ${setBase}; ${FIX_LINKS}</script></body>`);
}

function inScript(code: string): string {
  // The search index is one long text of JSON, with the address of every heading in it.
  const [, name] = /^const (\w+)=['`]\{"documentCount"/.exec(code) ?? [];
  if (name) {
    const index = `${name}.replaceAll("/BOOK-BASE/", BOOK_BASE)`;
    const marked = code.replaceAll(PLACEHOLDER, "/BOOK-BASE/");
    return marked.replace(/export\s*\{\w+ as default\};?\s*$/, `export default ${index};`);
  }
  const literal = new RegExp(`"${PLACEHOLDER}([^"]*)"`, "g");
  // Vue keeps a page's fixed parts as HTML in a text. A link in there is filled in at the start.
  const html = /(['`])<(?:\\.|(?!\1)[^\\])*\1/gs;
  return code
    .replace(html, (text) =>
      text.includes(PLACEHOLDER)
        ? `${text.replaceAll(PLACEHOLDER, "/BOOK-BASE/")}.replaceAll("/BOOK-BASE/", BOOK_BASE)`
        : text,
    )
    .replace(literal, '(BOOK_BASE+"$1")');
}
