/** The parts add members to the kernel's interfaces. This shows one as a user's editor would. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../kit/folders.ts";

const CORE = ["kernel", "governance", "session"];

/** `name` may be `Options:HarnessOptions`, for an interface that is exported under another name. */
export function merged(name: string): string {
  const [own = "", shown = own] = name.split(":");
  const pattern = new RegExp(
    String.raw`^( *)(?:export )?interface ${own}(<[^>]*>)?(?: extends ([^{]*?))? \{(?:\}|\n(.*?)^\1\})`,
    "gms",
  );
  const pieces = coreTexts().flatMap((text) => [...text.matchAll(pattern)]);
  if (pieces.length === 0) throw new Error(`The core has no interface ${own}.`);
  const bases = pieces.flatMap(([, , , base]) => base ?? []);
  const heading = `${shown}${pieces[0]?.[2] ?? ""}${bases.length ? ` extends ${bases.join(", ")}` : ""}`;
  const members = pieces.map(([, indent, , , body = ""]) =>
    body.replace(new RegExp(`^${indent}`, "gm"), ""),
  );
  return `interface ${heading} {\n${members.join("")}}`;
}

function coreTexts(): string[] {
  return CORE.flatMap((folder) => {
    const names = readdirSync(join(ROOT, "src", folder), { recursive: true, encoding: "utf8" });
    const files = names.filter((name) => name.endsWith(".ts")).sort();
    return files.map((name) => readFileSync(join(ROOT, "src", folder, name), "utf8"));
  });
}
