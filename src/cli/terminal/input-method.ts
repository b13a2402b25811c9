/** With a Chinese input method switched on, the keys for "/" and "y" give other characters. */

/** `、mode plan` and `／ｈｅｌｐ` are commands. Other text that starts so is left as it is. */
export function withSlash(text: string): string {
  const command = /^\s*[、／/]([a-zａ-ｚ][\w:ａ-ｚ-]*)(?=\s|$)/i;
  return text.replace(command, (_, name: string) => `/${name.normalize("NFKC")}`);
}

const CHOICES = [
  ["yes", /^(y|yes|是的?|同意|好的?|可以|批准|允许|确认)$/i],
  ["always", /^(a|always|总是)$/i],
  ["no", /^(n|no|否|不是?|不同意|不行|拒绝|)$/i],
] as const;

/** Which answer to a question a whole line is, if it is one. */
export function choiceIn(line: string): (typeof CHOICES)[number][0] | undefined {
  const word = line
    .normalize("NFKC")
    .trim()
    .replace(/[.。!]$/, "");
  return CHOICES.find(([, pattern]) => pattern.test(word))?.[0];
}
