/**
 * Claude Code's path rules, in our spelling. There a `Read` deny binds the agent's own tools, so
 * people also use it to hide noise. Here it binds every program in the sandbox, which needs that noise.
 */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expandBraces, hasWildcard, matchSegment } from "../../governance/paths/glob.ts";
import { coverage } from "../../governance/paths/places.ts";
import { expandHome, localPlaces } from "../../platform/places.ts";

/** Folders of which programs may need any file. */
const INSTALLED = [".git", "node_modules", "site-packages", ".venv", "venv"];
/** Names that programs read or write. A file stands for its kind: `*.pyc` matches `a.pyc`. */
const NEEDED: Readonly<Record<string, string>> = {
  "the repository": ".git .gitignore .gitattributes .gitmodules",
  dependencies:
    "node_modules bower_components vendor site-packages .venv venv .yarn .pnpm-store .pnp.cjs " +
    "Pods .bundle deps .tox .nox .eggs a.egg-info .terraform .cargo .rustup .nvm .pyenv .m2",
  caches:
    "__pycache__ a.pyc a.pyo .cache cache .npm .gradle .turbo .parcel-cache .vite .eslintcache " +
    ".pytest_cache .mypy_cache .ruff_cache .hypothesis .nyc_output .dart_tool a.tsbuildinfo",
  "build output":
    "dist build _build .build out target bin obj coverage .coverage htmlcov .next .nuxt .output " +
    ".svelte-kit .angular .astro DerivedData a.min.js a.min.css a.js.map a.d.ts a.o a.so a.dylib " +
    "a.dll a.class a.jar a.wasm a.node",
  "lock files":
    "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock " +
    "Cargo.lock poetry.lock uv.lock pdm.lock Pipfile.lock Gemfile.lock composer.lock go.sum " +
    "Podfile.lock pubspec.lock mix.lock flake.lock packages.lock.json Package.resolved",
  "the project's manifest": "package.json tsconfig.json pyproject.toml Cargo.toml go.mod",
};
/** Libraries have files such as `cacert.pem` and `credentials.py`, and Git has `logs` and `config`. */
const EXCEPTIONS = ["!**/.git/**", "!**/node_modules/**", "!**/site-packages/**"];

export interface Translated {
  readonly pattern: string;
  /** How it differs from the original, if it does. */
  readonly remark?: string;
}

/** Throws, with the reason, if the rule should not be taken over. */
export function pathRuleFor(written: string, list: "deny" | "readOnly"): Translated {
  if (written.startsWith("!")) {
    throw new Error("An exception would also open the rules of the other file. Add it by hand.");
  }
  const pattern = respelt(written);
  if (list === "deny") return readRule(pattern);
  const needed = neededIn(pattern);
  return { pattern, remark: needed && `Programs in the sandbox cannot write ${needed} either.` };
}

/** Lets programs read their libraries in spite of rules that hold at any depth. Names those rules. */
export function sparingLibraries(deny: readonly string[]): { list: string[]; narrowed: string[] } {
  const narrowed = deny.filter(
    (rule) => /^\*\*\/|^[^/]+\/?$/.test(rule) && !/^(\*\*\/)?(\*?\.env|\.|~|id_)/.test(rule),
  );
  if (narrowed.length === 0) return { list: [...deny], narrowed };
  const ordered = [...narrowed, ...EXCEPTIONS, ...deny.filter((rule) => !narrowed.includes(rule))];
  // In a list with exceptions, `a/**` no longer covers the folder itself, and `a/` does.
  const list = ordered.map((rule) => rule.replace(/^([^!].*\/)\*\*$/s, "$1"));
  return { list, narrowed };
}

/** There, `//etc` is absolute, `/docs` starts at the project, and `vault/**` holds at any depth. */
function respelt(written: string): string {
  if (written.startsWith("/")) return written.replace(/^\/\/?/, (all) => (all[1] ? "/" : "./"));
  const path = written.replace(/^\.\/(?=[^!~/])/, "");
  return /^(?!(~|\.\.?|\*\*)\/)[^/]+\/\*\*$/.test(path) ? `**/${path}` : path;
}

function readRule(pattern: string): Translated {
  const [, start = "", rest] =
    /^((?:\/|~\/|\.\.\/)(?:.*?\/)??)(\*\*\/.*[^*/].*)$/.exec(pattern) ?? [];
  if (rest && isVast(start)) {
    const remark = `The sandbox would search all of ${start} before each command. It is now "${rest}", which hides files from programs only in the workspace and paths.roots.`;
    return { ...readRule(rest), remark };
  }
  const needed = wholeFolderIn(pattern) ?? neededIn(pattern);
  if (!needed) return { pattern };
  throw new Error(`Here a deny also binds programs in the sandbox, and they need ${needed}.`);
}

/** The home folder, one above it or the workspace, or one at the top of the disk. */
function isVast(start: string): boolean {
  const folder = resolve(expandHome(start.replace(/[^/]*[*?[].*/, "")) || ".");
  const holds = (path: string): boolean => `${path}/`.startsWith(join(folder, "/"));
  return folder.split("/").length <= 2 || holds(homedir()) || holds(process.cwd());
}

function wholeFolderIn(pattern: string): string | undefined {
  const places = localPlaces();
  const { covers } = coverage([pattern], places, [places.workspace]);
  if (covers(join(places.workspace, "any name"))) return "the workspace";
  return covers(places.resolve("~/any name")) && "the toolchains in the home folder";
}

/** What the rule is aimed at, if programs need that. `dist/keys.json` is not aimed at `dist`. */
function neededIn(pattern: string): string | undefined {
  for (const choice of expandBraces(pattern)) {
    const names = choice.split("/").filter((name) => !/^(\**|\.)$/.test(name));
    const last = names.at(-1) ?? "";
    // `secrets/*.json` is about its folder, and `*.json` about all such files.
    const isKind = hasWildcard(last) && names.length > 1;
    const aims = [
      ...names.filter((name) => INSTALLED.includes(name)),
      ...(isKind ? names.slice(-2, -1) : [last]),
    ];
    if (existsSync(join(...names, "pyvenv.cfg"))) return "dependencies";
    for (const [what, known] of Object.entries(NEEDED)) {
      const isAimedAt = (name: string): boolean => aims.some((aim) => matchSegment(aim, name));
      if (known.split(" ").some(isAimedAt)) return what;
    }
  }
  return undefined;
}
