/**
 * A home folder holds histories, mail and other projects, and no list of secrets could name them all.
 * So a command sees none of it, but for what programs need: toolchains, Git's settings and caches.
 * A toolchain on `PATH` is kept in `/tmp` and `/run` too, or another one would silently run in its place.
 */
import fs from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { linksOn, namesIn } from "./places.ts";
import { gitHome, gitPaths, userGitFiles } from "./repository.ts";
import { isWithin } from "./sandbox-mounts.ts";

const each = (folder: string, names: string): string[] =>
  names.split(" ").map((name) => join(folder, name));

/** Interpreters and environments that are reached through a symlink or a shim, and not from `PATH`. */
const TOOLCHAINS = [
  ...each(".", ".rustup .pyenv .nvm .asdf .rbenv .virtualenvs .conda/envs .tool-versions"),
  ...each(".local", "lib pipx"),
  ...each(".local/share", "uv/python uv/tools pipx mise fnm pnpm virtualenvs gem"),
];
const CACHES = [
  ...each(".", ".npm/_cacache .cargo/registry .cargo/git go/pkg/mod .m2/repository .gradle/caches"),
  ...each(".", ".gradle/wrapper .pnpm-store .yarn/berry/cache .bun/install/cache .nuget/packages"),
  ...each(".cache", "pip uv yarn pnpm node/corepack node-gyp pypoetry/virtualenvs pre-commit"),
  ...each(".cache", "ms-playwright puppeteer Cypress composer deno"),
];
/** A folder that has one of these beside its `bin` is an installation. */
const INSTALLED = /^(lib|lib64|libexec|versions|installs|pyvenv\.cfg)$/;

/** The user's caches are read-only, so these programs are told to write elsewhere. */
export const OWN_CACHES = {
  npm_config_cache: "/tmp/.cache/npm",
  PIP_CACHE_DIR: "/tmp/.cache/pip",
  UV_CACHE_DIR: "/tmp/.cache/uv",
  YARN_CACHE_FOLDER: "/tmp/.cache/yarn",
  GOCACHE: "/tmp/.cache/go",
};

export interface Surroundings {
  readonly home: string;
  /** The folders that the sandbox empties or replaces. */
  readonly emptied: readonly string[];
  /** The folders where a command may have written, in this session or another. */
  readonly roots: readonly string[];
  readonly path: string;
}

/** The paths in the emptied folders that a command may read. Some may be symlinks, and some may not exist. */
export function neededIn(around: Surroundings): string[] {
  const { home, emptied, roots } = around;
  const gitFiles = [
    gitHome(),
    ...userGitFiles(),
    ...gitPaths("excludesfile"),
    ...gitPaths("attributesfile"),
  ];
  const usual = [...TOOLCHAINS, ...CACHES].map((name) => join(home, name));
  const all = [...toolchainsOn(around), ...gitFiles, ...usual];
  return [...new Set(all)].filter(
    (one) => !emptied.includes(one) && isWithin(emptied, one) && !followsLinkIn(roots, one),
  );
}

let last: { readonly key: string; readonly found: string[] } | undefined;

/** Each folder of `PATH`, and the installation that it, or a symlink in it, belongs to. */
function toolchainsOn(around: Surroundings): string[] {
  const { home, emptied, roots, path } = around;
  const folders = path
    .split(":")
    .filter(isAbsolute)
    .map((folder) => join(folder, "."));
  const times = folders.map((folder) => unlessThrown(() => fs.statSync(folder).mtimeMs));
  const key = JSON.stringify([around, times]);
  if (last?.key === key) return last.found;
  const hiddenTarget = (one: string): string[] => {
    const real = unlessThrown(() => fs.realpathSync.native(one));
    return real && isWithin(emptied, real) && !followsLinkIn(roots, one) ? [real] : [];
  };
  const links = folders.flatMap((folder) => {
    const entries = unlessThrown(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    return entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name));
  });
  const programs = [process.execPath, ...links].flatMap(hiddenTarget);
  const bins = [...folders, ...folders.flatMap(hiddenTarget)];
  const found = [
    ...bins.flatMap((bin) => [bin, ...installationOf(bin, home)]),
    ...programs.flatMap((program) => [program, ...installationOf(dirname(program), home)]),
  ];
  last = { key, found };
  return found;
}

/** A command can make a symlink in a root, such as in `node_modules/.bin`, so none there may open its target. */
function followsLinkIn(roots: readonly string[], path: string): boolean {
  return unlessThrown(() => linksOn(path).some((link) => isWithin(roots, link))) ?? true;
}

/** `~/bin` and `~/project/bin` must not open the folder above them. */
function installationOf(bin: string, home: string): string[] {
  const [packages] = /^.*?\/node_modules(?=\/)/.exec(bin) ?? [];
  if (packages) return [packages];
  const above = dirname(bin);
  if (!/^(s?bin|shims|condabin)$/.test(basename(bin)) || above === join(home, ".local")) return [];
  const names = namesIn(above);
  const isInDotFolder = above.startsWith(`${home}/.`);
  const isInstalled = names.some((name) => INSTALLED.test(name)) && !names.includes(".git");
  return isInDotFolder || isInstalled ? [above] : [];
}
