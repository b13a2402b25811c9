/** Cuts a document into passages: one for each section, and one for each rule that has a grade. */
import { splitFrontMatter } from "../platform/front-matter.ts";

export type Grade = "MUST" | "SHOULD" | "MAY";

export interface Passage {
  /** What an answer cites it by: the rule's id, or else `file:line`. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly title: string;
  readonly text: string;
  readonly grade?: Grade;
  readonly version?: string;
  /** The id that other versions of it have too. A file with an id in its front matter is one rule. */
  readonly rule?: { readonly id: string; readonly line: number };
  /** Whether it is from a folder of compliance rules. */
  readonly binding: boolean;
}

/** In characters. A longer section is cut, unless it is a rule: half a rule may say the opposite. */
export const LONGEST_PASSAGE = 2_000;

const GRADE = /\[(MUST|SHOULD|MAY)(?: NOT)?\]/i;
const GRADED_LINE =
  /^\s{0,8}(?:[-*+]|\d+[.)])?\s?\**(?:[A-Z][\w.-]*:? )?\[(MUST|SHOULD|MAY)(?: NOT)?\]/;
const VERSION = /(?:\bv|\bversion:? ?)(\d+(?:[.-]\d+)*)\b/i;

interface Draft {
  readonly line: number;
  readonly title: string;
  /** Where its grade, id and version may be written. */
  label: string;
  text: string;
}

export function passagesOf(document: string, file: string, binding = false): Passage[] {
  const { fields, body, offset } = splitFrontMatter(document);
  const fileId = fields.get("id")?.replace(/[\s[\]]+/g, "-");
  const fileGrade = GRADE.exec(`[${fields.get("grade")}]`)?.[1];
  let parts = 0;

  return draftsOf(body, offset).flatMap(({ line, title, label, text }): Passage[] => {
    const graded = (GRADE.exec(label)?.[1] ?? GRADE.exec(title)?.[1] ?? fileGrade)?.toUpperCase();
    // A heading alone is no passage, unless the heading is the rule.
    if (text.trim() === "" && !GRADE.test(label)) return [];
    const version =
      VERSION.exec(label)?.[1] ??
      VERSION.exec(title)?.[1] ??
      fields.get("version")?.replace(/^v/i, "");
    const ownId = idIn(label, binding || graded !== undefined || VERSION.test(label));
    const rule = ownId ? { id: ownId, line } : fileId ? { id: fileId, line: 0 } : undefined;
    const part = rule?.line === 0 && ++parts > 1 ? `#${parts}` : "";
    const id = rule ? rule.id + part : `${file.replace(/[\s[\]]/g, "_")}:${line}`;
    const plain = title.replace(GRADE, "").trim();
    return [
      {
        id,
        file,
        line,
        title: plain,
        text: text.trim(),
        grade: graded as Grade | undefined,
        version,
        rule,
        binding,
      },
    ];
  });
}

function draftsOf(body: string, offset: number): Draft[] {
  let draft: Draft = { line: offset + 1, title: "", label: "", text: "" };
  const drafts = [draft];
  const begin = (next: Draft): void => {
    draft = next;
    drafts.push(next);
  };
  let inCode = false;
  for (const [index, text] of body.split("\n").entries()) {
    const line = offset + index + 1;
    if (/^\s*(```|~~~)/.test(text)) inCode = !inCode;
    const heading = inCode ? undefined : /^#{1,6}\s(.*)/.exec(text)?.[1];
    if (heading !== undefined) {
      begin({ line, title: heading, label: heading, text: "" });
      continue;
    }
    if (!inCode && GRADED_LINE.test(text)) {
      // The first line under a heading may carry that heading's grade. Any other begins a rule.
      if (draft.text.trim() === "" && !GRADE.test(draft.label)) draft.label += ` ${labelOf(text)}`;
      else begin({ line, title: draft.title, label: labelOf(text), text: "" });
    }
    for (const piece of text.match(new RegExp(`.{1,${LONGEST_PASSAGE}}`, "gsu")) ?? [""]) {
      const isFull = draft.text.length + piece.length > LONGEST_PASSAGE && draft.text.trim() !== "";
      if (isFull && !GRADE.test(draft.label))
        begin({ line, title: draft.title, label: "", text: "" });
      draft.text += piece;
    }
    draft.text += "\n";
  }
  return drafts;
}

/** A rule's id and version stand at its start. "TLS v1.2", further on, is what it is about. */
function labelOf(line: string): string {
  const start =
    /^.*?\](?:\**:? ?[A-Z][\w.-]*\d)?:?(?: ?\(?v\d+(?:\.\d+)*\)?)?/.exec(line)?.[0] ?? "";
  return start.replace(/^\s*([-*+]|\d+[.)])?/, "");
}

/** `{#refunds}` and `id: refunds` always count. `REF-12` counts on a rule; `UTF-8` in prose must not. */
function idIn(label: string, isRule: boolean): string | undefined {
  const explicit = /\{#([\w.-]+)\}|\bid: ?([\w.-]*\w)/.exec(label);
  if (explicit || !isRule) return explicit?.[1] ?? explicit?.[2];
  return /(?:^|\])[\s*:[(]{0,6}([A-Z][A-Z\d]*(?:[-_.][A-Z\d]+)*(?<=\d))\b/.exec(label)?.[1];
}
