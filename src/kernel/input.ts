/**
 * Says what kind of line a person typed. It only splits: whether the name is a tool and whether
 * the arguments are JSON are questions for later, which a model's calls have to answer too.
 * Lesson 1.
 */

export type Line =
  | { readonly kind: "blank" }
  | { readonly kind: "exit" }
  | { readonly kind: "command"; readonly name: string; readonly rest: string }
  | { readonly kind: "call"; readonly name: string; readonly arguments: string }
  | { readonly kind: "prompt"; readonly text: string };

/** Pass `isTool` when there is a model to take prompts. Without it, other lines are all calls. */
export function parseLine(line: string, isTool?: (name: string) => boolean): Line {
  const text = line.trim();
  if (text === "") return { kind: "blank" };
  if (/^(exit|quit)$/i.test(text)) return { kind: "exit" };

  const [name, rest] = splitName(text);
  // "/etc/hosts looks wrong" is about a file; a command has only the one slash.
  if (/^\/[^/]*$/.test(name)) return { kind: "command", name: name.slice(1), rest };

  const looksLikeCall = rest === "" ? isTool?.(name) : name !== "" && rest.startsWith("{");
  if (isTool && !looksLikeCall) return { kind: "prompt", text };
  return { kind: "call", name, arguments: rest };
}

/** A name ends at the first space or `{`. */
export function splitName(text: string): [name: string, rest: string] {
  const end = text.search(/[\s{]|$/);
  return [text.slice(0, end), text.slice(end).trim()];
}
