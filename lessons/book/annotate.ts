/**
 * Lays a source file out in rows: a comment as prose, and beside it the code up to the next comment.
 * VitePress's own highlighter colours the whole file, and its own renderer writes the prose.
 */
import type { MarkdownRenderer } from "vitepress";

export interface Row {
  readonly comment: string[];
  /** Indexes of the file's lines. */
  readonly code: number[];
}

export function annotate(md: MarkdownRenderer): void {
  const { fence } = md.renderer.rules;
  md.renderer.rules.fence = (tokens, index, ...rest) => {
    const { info = "", content = "" } = tokens[index] ?? {};
    const [kind, imports = ""] = info.split(" ");
    if (kind !== "annotated") return fence?.(tokens, index, ...rest) ?? "";
    const html = layOut(md, content, new Map(JSON.parse(decodeURIComponent(imports))));
    // As one string, the page's thousands of coloured words need no compiling by Vue.
    return `<div class="annotated" v-html="${md.utils.escapeHtml(JSON.stringify(html))}"></div>`;
  };
}

function layOut(md: MarkdownRenderer, source: string, imports: Map<string, string>): string {
  const lines = source.trimEnd().split("\n");
  const whole = md.options.highlight?.(lines.join("\n"), "ts", "") ?? "";
  const coloured = (/<code>(.*)<\/code>/s.exec(whole)?.[1] ?? "").split("\n");
  if (coloured.length !== lines.length) throw new Error("The highlighter has changed the lines.");
  const linked = (line = ""): string =>
    line.replace(/(?<="|&quot;)\.\.?\/[\w./-]+/, (path) =>
      imports.has(path) ? `<a href="${imports.get(path)}">${path}</a>` : path,
    );
  const rows = rowsOf(lines).map(({ comment, code }) => {
    const prose = `<div class="prose">${md.render(markdownOf(comment).replace(/\bLesson \d+\.$/, ""))}</div>`;
    const shown = code.map((index) => linked(coloured[index])).join("\n");
    return `<section>${prose}<pre class="vp-code" tabindex="0">${shown}</pre></section>`;
  });
  return rows.join("");
}

/** Only a comment on lines of its own starts a row. */
export function rowsOf(lines: readonly string[]): Row[] {
  const rows: Row[] = [];
  let isInBlock = false;
  for (const [index, line] of lines.entries()) {
    isInBlock ||= /^\s*\/\*\*(?!.*\*\/.)/.test(line);
    const isComment = isInBlock || /^\s*\/\//.test(line);
    let row = rows.at(-1);
    if (!row || (isComment && row.code.length > 0)) {
      row = { comment: [], code: [] };
      rows.push(row);
    }
    if (isComment) row.comment.push(line.replace(/\s*\*\/$|^\s*(\/\*\*|\*(?!\/)|\/\/) ?/g, ""));
    else row.code.push(index);
    if (line.endsWith("*/")) isInBlock = false;
  }
  for (const { code } of rows) while (lines[code.at(-1) ?? -1] === "") code.pop();
  return rows;
}

/** In a comment, an indented paragraph is a diagram, and `<` and `{` are only text. */
export function markdownOf(comment: readonly string[]): string {
  const paragraphs = comment.join("\n").replace(/^\n+/, "").trimEnd().split(/\n\n+/);
  const plain = (text: string): string =>
    text.replace(/`[^`]*`|[<{*_]/g, (found) => (found.length > 1 ? found : `\\${found}`));
  return paragraphs
    .map((text) => (text.startsWith("  ") ? text.replace(/^/gm, "    ") : plain(text)))
    .join("\n\n");
}
