/**
 * A home folder holds histories, mail and other projects, and no list of secrets could name them all.
 * So a command sees none of it, but for what programs need: toolchains, Git's settings and caches.
 */
import fs from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { namesIn } from "./places.ts";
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

/** The paths in `home` that a command may read. Some may be symlinks, and some may not exist. */
export function neededIn(home: string, path = ""): string[] {
  const gitFiles = [
    gitHome(),
    ...userGitFiles(),
    ...gitPaths("excludesfile"),
    ...gitPaths("attributesfile"),
  ];
  const usual = [...TOOLCHAINS, ...CACHES].map((name) => join(home, name));
  const all = [...toolchainsOn(path, home), ...gitFiles, ...usual];
  return [...new Set(all)].filter((one) => one !== home && isWithin([home], one));
}

let last: { readonly key: string; readonly found: string[] } | undefined;

/** Each folder of `PATH`, and the installation that it, or a symlink in it, belongs to. */
function toolchainsOn(path: string, home: string): string[] {
  const folders = path
    .split(":")
    .filter(isAbsolute)
    .map((folder) => join(folder, "."));
  const times = folders.map((folder) => unlessThrown(() => fs.statSync(folder).mtimeMs));
  const key = JSON.stringify([home, path, times]);
  if (last?.key === key) return last.found;
  const real = (one: string): string[] => unlessThrown(() => [fs.realpathSync.native(one)]) ?? [];
  const links = folders.flatMap((folder) => {
    const entries = unlessThrown(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    return entries.flatMap((entry) =>
      entry.isSymbolicLink() ? real(join(folder, entry.name)) : [],
    );
  });
  const programs = [process.execPath, ...links].filter((program) => isWithin([home], program));
  const bins = [...folders, ...folders.flatMap(real)].filter((folder) => isWithin([home], folder));
  const found = [
    ...bins.flatMap((bin) => [bin, ...installationOf(bin, home)]),
    ...programs.flatMap((program) => [program, ...installationOf(dirname(program), home)]),
  ];
  last = { key, found };
  return found;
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
