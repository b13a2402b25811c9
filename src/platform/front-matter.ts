/**
 * The `---` block at the top of a Markdown file. It is meant to be YAML and often is not, so this
 * reads only what is needed, top-level texts, and reads them as their authors meant.
 */
import { jsonIn } from "../schema/loose.ts";

export interface Document {
  readonly fields: ReadonlyMap<string, string>;
  readonly body: string;
  /** How many lines come before the body. */
  readonly offset: number;
}

const COMMENT = /(^|\s)#(\s.*|$)/;

/** Never throws. `text` has `\n` endings. */
export function splitFrontMatter(text: string): Document {
  const lines = text.split("\n");
  const open = lines.findIndex((line) => line.trim() !== "");
  const close = lines.findIndex(
    (line, index) => index > open && /^(---|\.\.\.)$/.test(line.trimEnd()),
  );
  if (lines[open]?.trimEnd() !== "---" || close < 0) {
    return { fields: new Map(), body: text, offset: 0 };
  }

  const entries = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of lines.slice(open + 1, close)) {
    const [, key, rest = ""] = /^["']?([\w-]+)["']? ?:(.*)$/.exec(line) ?? [];
    if (key !== undefined) {
      current = [rest.trim()];
      entries.set(key, current);
    } else if (!line.startsWith("#")) {
      current.push(line.trim());
    }
  }
  const fields = new Map([...entries].map(([key, parts]) => [key, scalar(parts)]));
  return { fields, body: lines.slice(close + 1).join("\n"), offset: close + 1 };
}

/** Returns `undefined` for a value that is neither true nor false. */
export function switchIn(value: string): boolean | undefined {
  return /^(true|false)$/i.test(value) ? /^t/i.test(value) : undefined;
}

function scalar([first = "", ...more]: readonly string[]): string {
  if (/^[|>][+\d-]*( +#.*)?$/.test(first)) {
    return more.join(first.startsWith("|") ? "\n" : " ").trim();
  }
  const text = [first, ...more].join(" ").trim();
  const mark = text.charAt(0);
  const end = text.lastIndexOf(mark);
  const isQuoted = /["']/.test(mark) && end > 0 && /^(\s+#.*)?$/.test(text.slice(end + 1));
  // In a sentence, "#12" is more often an issue's number than the start of a comment.
  if (!isQuoted) return (/^(\S+)\s+#/.exec(text)?.[1] ?? text.replace(COMMENT, "")).trimEnd();
  const inner = text.slice(1, end);
  if (mark === "'") return inner.replaceAll("''", "'");
  return String(jsonIn(`"${inner}"`) ?? inner);
}
