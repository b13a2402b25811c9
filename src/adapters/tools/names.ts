/**
 * People and models retype a file's name, and do not hit the same characters. Names that a person
 * would read as one have the same `likeness`. Reading, writing and listing all compare by it.
 */

const BRACKETS: Readonly<Record<string, string>> = {
  "（": "(",
  "）": ")",
  "［": "[",
  "］": "]",
  "【": "[",
  "】": "]",
  "｛": "{",
  "｝": "}",
};
const BRACKET = new RegExp(`[${Object.keys(BRACKETS).join("")}]`, "g");

const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
/** Some models put a space wherever Chinese meets other characters. */
const ADDED_SPACE = new RegExp(`(?<=[${CJK}]) (?=[^${CJK}])|(?<=[^${CJK}]) (?=[${CJK}])`, "gu");

/** `spell` writes a bracket that was full-width. A pattern has to escape it. */
export function likeness(name: string, spell = (bracket: string): string => bracket): string {
  if (/^[ -~]*$/.test(name)) return name;
  return name
    .normalize()
    .replace(/\p{Zs}/gu, " ")
    .replace(BRACKET, (wide) => spell(BRACKETS[wide] ?? wide))
    .replace(ADDED_SPACE, "");
}

/** As a JSON string that can be copied. What cannot be told by eye is given by its code. */
export function spelt(name: string): string {
  const code = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(name);
  return json.replace(json === json.normalize() ? /(?! )\p{Zs}/gu : /[^ -~]/g, code);
}
