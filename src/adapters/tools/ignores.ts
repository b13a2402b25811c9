/**
 * What Git ignores in one folder: by the user's own list, the repository's, and each `.gitignore` on
 * the way down. A tracked file is never ignored, whatever those say.
 */
import { basename, join, relative } from "node:path";
import { unlessThrown } from "../../governance/errors.ts";
import {
  matchPath,
  type Pattern,
  parsePattern,
  segmentsOf,
  sieveFor,
} from "../../governance/paths/index.ts";
import { gitHome, gitPaths, repositoryOf } from "../../platform/repository.ts";
import { decode, readBytes } from "../../platform/text.ts";
import { trackedIn } from "../../platform/tracked.ts";

interface Rule extends Pattern {
  /** How deep the folder lies that its pattern starts from. */
  readonly depth: number;
}

type IsTracked = (path: string) => boolean;
const EVERYTHING: Rule = { ...parsePattern("*"), depth: 0 };

export class Ignores {
  readonly #rules: readonly Rule[];
  readonly #isTracked: IsTracked;
  readonly #lastNames: RegExp;

  constructor(rules: readonly Rule[] = [], isTracked: IsTracked = () => false) {
    this.#rules = rules;
    this.#isTracked = isTracked;
    this.#lastNames = sieveFor(rules.map(({ segments }) => segments.at(-1) ?? ""));
  }

  /** The rules for the names in `start`, a folder at or below `top`. */
  static within(top: string, start = top): Ignores {
    const root = repositoryOf(top)?.root ?? top;
    let [ignores, folder] = [Ignores.#of(root), root];
    for (const name of segmentsOf(relative(root, start))) {
      folder = join(folder, name);
      // Whoever names an ignored folder wants to see what is in it.
      const above = ignores.#matches(folder, true, name) ? new Ignores() : ignores;
      ignores = above.#with(folder);
    }
    return ignores;
  }

  static #of(root: string): Ignores {
    const repository = repositoryOf(root);
    if (repository?.root !== root) return new Ignores().#with(root);
    const users = gitPaths("excludesfile", repository).at(-1) ?? join(gitHome(), "ignore");
    const lists = [users, join(repository.commonDir, "info/exclude")];
    let tracked: ReadonlySet<string> | undefined;
    const isTracked: IsTracked = (path) => {
      tracked ??= trackedIn(repository).paths;
      return tracked.has(path);
    };
    return new Ignores(
      lists.flatMap((file) => rulesIn(file, root)),
      isTracked,
    ).#with(root);
  }

  /** The rules for the `names` in a folder that is not ignored itself. */
  into(folder: string, names: readonly { readonly name: string }[]): Ignores {
    const has = (wanted: string): boolean => names.some(({ name }) => name === wanted);
    if (has(".git")) return Ignores.#of(folder);
    // It was entered only for the tracked files in it.
    if (this.#matches(folder, true, basename(folder)))
      return new Ignores([EVERYTHING], this.#isTracked);
    return has(".gitignore") ? this.#with(folder) : this;
  }

  covers(path: string, isFolder: boolean, name = basename(path)): boolean {
    return this.#matches(path, isFolder, name) && !this.#isTracked(path);
  }

  #with(folder: string): Ignores {
    const own = rulesIn(join(folder, ".gitignore"), folder);
    return new Ignores([...this.#rules, ...own], this.#isTracked);
  }

  #matches(path: string, isFolder: boolean, name: string): boolean {
    if (!this.#lastNames.test(name)) return false;
    const segments = segmentsOf(path);
    const last = this.#rules.findLast(
      (rule) =>
        (isFolder || !rule.foldersOnly) && matchPath(rule.segments, segments.slice(rule.depth)),
    );
    return last !== undefined && !last.negated;
  }
}

function rulesIn(file: string, folder: string): Rule[] {
  // Most folders have none. One that cannot be read hides nothing.
  const text = unlessThrown(() => decode(readBytes(file))) ?? "";
  const lines = text.split("\n").map((line) => line.trim());
  const depth = segmentsOf(folder).length;
  const patterns = lines.filter((line) => line !== "" && !line.startsWith("#"));
  return patterns.map((line) => ({ ...parsePattern(line), depth }));
}
