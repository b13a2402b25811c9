/** Cuts a document into passages: one for each section, and one for each line that has a grade. */
import { splitFrontMatter } from "../../platform/front-matter.ts";

type Grade = "MUST" | "SHOULD" | "MAY";

/** What a heading, a line or the front matter says of the text under it. */
interface Label {
  readonly grade?: Grade;
  readonly version?: string;
  /** The id that other versions of the rule have too, and the line that gives it. */
  readonly rule?: { readonly id: string; readonly line: number };
}

export interface Passage extends Label {
  /** What an answer cites it by: the rule's id, with `#2` for a further part, or else `file:line`. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly title: string;
  readonly text: string;
  /** Whether it is from a folder of compliance rules. */
  readonly binding: boolean;
}

/** In characters. A longer section is cut, unless it is a rule: half a rule may say the opposite. */
const LONGEST_PASSAGE = 2_000;
/** A rule's id and version stand at its start. "TLS v1.2", further on, is what it is about. */
const LABEL_LENGTH = 200;

export const ISO_DATE = /^\d{4}-(0?[1-9]|1[0-2])(-\d\d?([T ].*)?)?$/;
const PIECES = new RegExp(`.{1,${LONGEST_PASSAGE}}`, "gsu");
const GRADE = /[[【](MUST|SHOULD|MAY)(?: NOT)?[\]】]/i;
const VERSION = /(?:\bv|\bversion\W{0,4}|版本\W{0,4})(\d+(?:[.-]\d+)*)\b/i;
const LEADING_VERSION = new RegExp(`^${VERSION.source}`, "i");
const VERSION_LINE = new RegExp(`^\\W{0,4}(?=version|版本)${VERSION.source}\\W{0,4}$`, "i");
/** `REF-12` is an id, and so is `R1:`. The `S3` of "S3 buckets" is not. */
const ID =
  /^[A-Z][A-Z\d]*(?:[-_.][A-Za-z\d]+)+(?<=\d[a-z]?)(?![\w-])|^[A-Z]+\d+(?=[:：]| ?[(（]?v\d)/;

interface Draft {
  readonly line: number;
  readonly title: string;
  /** Its own last, after those of the headings above it. */
  readonly labels: readonly Label[];
  text: string;
}

export function passagesOf(document: string, file: string, binding = false): Passage[] {
  const { fields, body, offset } = splitFrontMatter(document);
  const id = fields.get("id")?.replace(/[\s[\]]+/g, "-");
  const updated = fields.get("updated");
  // With its label, a date of another form cannot pass for a number.
  const date = updated && !ISO_DATE.test(updated) ? `updated ${updated}` : updated;
  const version = fields.get("version")?.replace(/^v(?=\d)/i, "") ?? date;
  const top = {
    ...labelOf(`[${fields.get("grade")}]`, 0, false),
    version,
    rule: id ? { id, line: 0 } : undefined,
  };
  const parts = new Map<Label["rule"], number>();

  const drafts = draftsOf(body, offset, top, binding);
  return drafts.flatMap(({ line, title, labels, text }, index): Passage[] => {
    // A heading alone is no passage, unless the heading is the whole of a rule.
    const own = labels.at(-1) ?? {};
    const hasParts = drafts[index + 1]?.labels.includes(own);
    const isWholeRule = own.grade && own !== top && !hasParts;
    if (text.trim() === "" && !isWholeRule) return [];

    const { grade, version, rule }: Label = Object.assign({}, ...labels);
    const part = (parts.get(rule) ?? 0) + 1;
    parts.set(rule, part);
    const suffix = part === 1 ? "" : `#${part}`;
    const id = rule ? rule.id + suffix : `${file.replace(/[\s[\]]/g, "_")}:${line}`;
    return [{ id, file, line, title, text: text.trim(), grade, version, rule, binding }];
  });
}

function draftsOf(body: string, offset: number, top: Label, binding: boolean): Draft[] {
  let draft: Draft = { line: offset + 1, title: "", labels: [top], text: "" };
  const drafts = [draft];
  const begin = (line: number, title: string, labels: readonly Label[]): void => {
    draft = { line, title, labels, text: "" };
    drafts.push(draft);
  };
  // By level. What a heading says holds for all that is under it.
  const headings: Label[] = [top];
  let fence = "";

  for (const [index, text] of body.split("\n").entries()) {
    const line = offset + index + 1;
    fence = fenceAfter(text, fence);
    const inCode = fence !== "";
    const [, marks, heading] = (!inCode && /^(#{1,6})\s(.*)/.exec(text)) || [];
    if (marks && heading !== undefined) {
      headings.length = marks.length;
      headings.push(labelOf(heading, line, binding));
      begin(line, heading.replace(GRADE, "").trim(), headings.filter(Boolean));
      continue;
    }
    const version = inCode ? undefined : VERSION_LINE.exec(text)?.[1];
    if (version) {
      Object.assign(headings.at(-1) ?? {}, { version });
      continue;
    }
    if (!inCode && GRADE.test(text)) {
      begin(line, draft.title, [...headings.filter(Boolean), labelOf(text, line, true, true)]);
    }

    for (const piece of text.match(PIECES) ?? []) {
      const isRule = draft.labels.some(({ grade }) => grade);
      const isFull = !isRule && draft.text.length + piece.length > LONGEST_PASSAGE;
      if (isFull) begin(line, draft.title, draft.labels);
      draft.text += piece;
    }
    draft.text += "\n";
  }
  return drafts;
}

/** The marks of the code block that is open after `line`, or "". Only a like fence closes one. */
function fenceAfter(line: string, open: string): string {
  if (open) return line.trimStart().startsWith(open) ? "" : open;
  const [, marks = "", rest = ""] =
    /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)/.exec(line) ?? [];
  // With more backticks on its line, this is code inside a sentence.
  return marks.startsWith("`") && rest.includes("`") ? "" : marks;
}

/** Only what is written is in it, so that it overrides no more than that. */
function labelOf(text: string, line: number, isRule: boolean, isLine = false): Label {
  const grade = GRADE.exec(text)?.[1]?.toUpperCase();
  const start = text
    .slice(0, LABEL_LENGTH)
    .replace(GRADE, "")
    .replace(/[*`]/g, "")
    .replace(/^[^\p{L}]*/u, "");
  const explicit = /\{#([\w.-]+)\}|\bid: ?([\w.-]*\w)/.exec(start);
  const after = start.replace(ID, "").replace(/^\W*/, "");
  const version = (isLine ? LEADING_VERSION.exec(after) : VERSION.exec(start))?.[1];
  // In plain prose, `UTF-8` is no id.
  const implicit = isRule || grade || version ? ID.exec(start)?.[0] : undefined;
  const id = explicit?.[1] ?? explicit?.[2] ?? implicit;
  return {
    ...(grade && { grade: grade as Grade }),
    ...(version && { version }),
    ...(id && { rule: { id, line } }),
  };
}

export function placeOf({ file, line, version }: Passage): string {
  return `${file}:${line}${version ? ` ${version.replace(/^\d/, "v$&")}` : ""}`;
}
