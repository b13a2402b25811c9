/** What a confined command sees, as arguments for bubblewrap. */
import fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import type { PathMap } from "../governance/paths/path-map.ts";
import { PRIVATE } from "./atomic.ts";
import { localPlaces } from "./places.ts";
import { repositoryOf } from "./repository.ts";
import { trueIndexes } from "./sandbox-git.ts";
import { neededIn, OWN_CACHES } from "./sandbox-home.ts";
import {
  entryAt,
  hideOutside,
  isWithin,
  pinFolders,
  type Survey,
  survey,
} from "./sandbox-mounts.ts";

/** These lead into `/run` on some systems, and programs need them. */
const KEPT = ["/etc/resolv.conf", "/run/current-system"];

/** Not `process.env`. */
const NAMES_ENV_FILE = /(?<!\w)\.env/;

export interface Viewpoint {
  readonly command: string;
  readonly map: PathMap;
  readonly workspace: string;
  readonly readable: readonly string[];
  /** The session's own folder, which holds its `/tmp` and its caches. */
  readonly own: string;
  readonly path: string | undefined;
}

export interface View extends Survey {
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** What is withheld in the roots, the rest of their repository and the `readable` folders. */
  readonly withheld: readonly string[];
}

/** One mount. Its last word is where it goes. */
type Layer = readonly string[];

export async function viewFrom(viewpoint: Viewpoint): Promise<View> {
  const { command, map, workspace, readable, own, path = "" } = viewpoint;
  const { resolve } = localPlaces(workspace);
  const home = resolve(homedir());
  const repository = repositoryOf(workspace);
  // A project's root matters to Git and to most builds. A repository of the whole home is no project.
  const project = repository && !isWithin([repository.root], home) ? repository : undefined;
  const trees = [...readable.map((each) => resolve(each)), project?.root ?? []]
    .flat()
    .filter((tree) => !isWithin(map.roots, tree));
  const isPrivate =
    entryAt(home)?.isDirectory() && home !== "/" && !isWithin([...map.roots, ...trees], home);

  const gitDir = project && entryAt(join(project.commonDir, "objects")) ? [project.commonDir] : [];
  const emptied = ["/tmp", "/run", ...(isPrivate ? [home] : [])];
  const roots = [...map.roots, ...(project ? [project.root] : [])];
  const wanted = [...neededIn({ home, emptied, roots, path }), ...gitDir].filter(fs.existsSync);
  const lent = outermost(wanted.map((each) => resolve(each))).filter(
    (each) =>
      ![home, ...emptied].some((folder) => isWithin([each], folder)) &&
      !isWithin([...map.roots, ...trees], each) &&
      map.at(each).may !== "nothing",
  );
  const covered = ["/dev", ...emptied];
  const isVisible = (each: string): boolean =>
    !isWithin(covered, each) || isWithin([...map.roots, ...trees, ...lent], each);

  const found = survey(map, trees);
  hideOutside(map, found, isVisible);
  pinFolders(map, found);
  const withheld = [...found.mounts.keys()].filter(
    (each) => found.mounts.get(each) === "nothing" && isWithin([...map.roots, ...trees], each),
  );
  const [tmp, cache] = [join(own, "tmp"), join(own, "cache")];
  const lasting: Layer[] = [
    ["--bind", tmp, "/tmp"],
    ...(isPrivate ? [["--bind", cache, join(home, ".cache")]] : []),
  ];
  const aliases = [...wanted, homedir()].filter(
    (each) =>
      each !== resolve(each) && !isVisible(each) && !isWithin([...map.roots, ...lent], each),
  );
  const layers: Layer[] = [
    ["--ro-bind", "/", "/"],
    ["--dev", "/dev"],
    ["--proc", "/proc"],
    // Root needs no capability to write there.
    ["--ro-bind", "/proc/sys", "/proc/sys"],
    ...["/run", ...(isPrivate ? [home] : [])].filter(entryAt).map((each) => ["--tmpfs", each]),
    ...lasting,
    ...KEPT.filter(fs.existsSync).map((each) => [
      "--ro-bind",
      each,
      each.startsWith("/run/") ? each : resolve(each),
    ]),
    ...lent.map((each) => ["--ro-bind", each, each]),
    ...outermost(aliases)
      .filter((each) => !isWithin(["/tmp", join(home, ".cache"), ...KEPT], each))
      .map((each) => ["--symlink", resolve(each), each]),
    ...mountLayers(found, shutPaths(own, command)),
    ...(await trueIndexes(withheld, own))
      .filter(([, index]) => isVisible(index))
      .map((pair) => ["--ro-bind", ...pair]),
  ];
  for (const [, source = "", at = ""] of lasting) makeWay(source, at, layers);
  // A folder is mounted before what is in it.
  layers.sort((a, b) => String(a.at(-1)).length - String(b.at(-1)).length);
  // Otherwise a write to an emptied folder would seem to succeed, and be lost.
  const seals = layers
    .filter(([kind, at]) => kind === "--tmpfs" && at !== "/run")
    .map(([, at = ""]) => ["--remount-ro", at]);
  const XDG_CACHE_HOME = isPrivate ? join(home, ".cache") : "/tmp/.cache";
  const env = { ...OWN_CACHES, XDG_CACHE_HOME, TMPDIR: "/tmp" };
  return { ...found, args: [...layers, ...seals].flat(), env, withheld };
}

/** What is withheld is covered with a file or a folder that nobody may open, so reading it is an error. */
function mountLayers({ mounts }: Survey, shut: Shut): Layer[] {
  const open = [...mounts].filter(([, may]) => may !== "nothing").map(([path]) => path);
  const withheld = [...mounts.keys()].filter((path) => mounts.get(path) === "nothing");
  const covers = withheld.flatMap((path): Layer[] => {
    const nearest = [...ancestorsOf(path)].find((folder) => mounts.has(folder));
    if (nearest && mounts.get(nearest) === "nothing") return [];
    if (!entryAt(path)?.isDirectory()) return [["--ro-bind", shut.fileFor(path), path]];
    const holdsRoot = open.some((each) => isWithin([path], each));
    return [holdsRoot ? ["--tmpfs", path] : ["--ro-bind", shut.folder, path]];
  });
  return [
    ...open.map((path) => [mounts.get(path) === "write" ? "--bind" : "--ro-bind", path, path]),
    ...covers,
  ];
}

interface Shut {
  readonly folder: string;
  fileFor(path: string): string;
}

/**
 * Tools such as Vite load each env file that is a regular file, and crash if they cannot. They pass
 * over a device, and opening one is still an error, because the mount allows no devices. A command
 * that names an env file gets a regular one, so that `test -f .env` is true.
 */
function shutPaths(own: string, command: string): Shut {
  const [file, folder] = [join(own, "shut-file"), join(own, "shut-folder")];
  if (!entryAt(folder)) {
    fs.mkdirSync(own, { recursive: true, mode: PRIVATE.folder });
    if (!entryAt(file)) fs.writeFileSync(file, "", { mode: 0 });
    fs.mkdirSync(folder, { recursive: true, mode: 0 });
  }
  const envFile = NAMES_ENV_FILE.test(command) ? file : "/dev/null";
  return { folder, fileFor: (path) => (basename(path).startsWith(".env") ? envFile : file) };
}

/** Makes a lasting folder. An earlier command may have left a symlink where a mount is to go. */
function makeWay(source: string, at: string, layers: readonly Layer[]): void {
  fs.mkdirSync(source, { recursive: true, mode: PRIVATE.folder });
  for (const path of layers.map((layer) => String(layer.at(-1)))) {
    if (!path.startsWith(`${at}/`)) continue;
    const steps = [path, ...ancestorsOf(path)]
      .filter((each) => each.startsWith(`${at}/`))
      .reverse();
    const link = steps
      .map((each) => source + each.slice(at.length))
      .find((each) => entryAt(each)?.isSymbolicLink());
    if (link) unlessThrown(() => fs.unlinkSync(link));
  }
}

function* ancestorsOf(path: string): Generator<string> {
  for (let folder = path; folder !== "/"; ) {
    folder = dirname(folder);
    yield folder;
  }
}

function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => ![...ancestorsOf(path)].some((folder) => all.has(folder)));
}
