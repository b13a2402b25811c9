/** What may be done to a path: first the rules that nobody can switch off, then the user's. */
import { cite, type List, type Permissions, readingsOf } from "../rules/index.ts";
import { folderOf } from "./anchor.ts";
import { type PathMap, spotOf, strictest } from "./path-map.ts";
import { type Coverage, coverage, isInside, type Places } from "./places.ts";
import { FROZEN, SECRET } from "./protected.ts";

declare module "../rules/index.ts" {
  interface Permissions {
    readonly paths?: { readonly [Kind in "deny" | "readOnly" | "writable" | "roots"]?: List };
  }
}

export interface Target {
  /** As the call spelt it. */
  readonly path: string;
  /** The folder that it is relative to, if not the workspace. */
  readonly from?: string;
  /**
   * A word of a command is `named`, or if the program is known to do that to its operands, `altered`
   * or `removed`. It may be no path at all, so it is not held to the workspace.
   */
  readonly use: "read" | "write" | "named" | "altered" | "removed";
  /** It is probably no path, so it need not be within `paths.writable`. */
  readonly mayBeText?: boolean;
  /** Nobody has declared that the argument which holds it is a path. */
  readonly isMention?: boolean;
  /** It may well be plain text, so a rule that forbids it only asks. */
  readonly isDoubtful?: boolean;
  /** It is named by a command in the sandbox, where the system itself withholds a secret. */
  readonly isConfined?: boolean;
}

/**
 * The one place that resolves and judges paths. `sensitive` and `forbidden` give the reason to deny,
 * or nothing. A scope is good for one call, because symlinks change.
 */
export class Scope {
  readonly #places: Places;
  readonly #sets: readonly Permissions[];
  readonly #roots: readonly string[];
  readonly #lists = new Map<readonly string[], Coverage>();
  readonly #frozen: readonly string[];

  constructor(places: Places, sets: readonly Permissions[]) {
    const opened = sets.flatMap(({ paths: { roots = [] } = {} }) => {
      const folder = folderOf(roots);
      // In a copy, a relative root is a copy too, so it opens no real folder.
      const from = folder && (places.mirror ?? "") + folder;
      return roots.map((root) => places.resolve(root, from));
    });
    this.#places = places;
    this.#sets = sets;
    this.#roots = [places.resolve(places.workspace), ...opened];
    this.#frozen = [...FROZEN, ...(places.frozen ?? []), ...(places.hooks?.() ?? [])];
  }

  sensitive(target: Target): string | undefined {
    const names = this.#namesOf(target);
    const [real] = names;
    const isWithheld =
      target.isConfined &&
      !isChanged(target) &&
      (this.isInRoots(target) || target.path.startsWith("~/")) &&
      this.#match(SECRET, [real]);
    const usual = isWithheld ? [] : names.map((name) => this.#withoutVirtualenv(name));
    const isSecret = this.#match(SECRET, usual) ?? this.#match(this.#places.secret, names);
    if (isSecret) return `${target.path} may hold credentials`;
    if (!isChanged(target) || !this.#match(this.#frozen, names, target)) return undefined;
    return `${target.path} can run code or change the rules, so only a person may write it`;
  }

  forbidden(target: Target): string | undefined {
    const names = this.#namesOf(target);
    const { path, use } = target;
    for (const set of this.#sets) {
      const { deny, readOnly, writable } = set.paths ?? {};
      const denied = this.#match(deny, names, target);
      if (denied) return `${path} matches ${cite("paths.deny", denied, set)}`;
      if (!isChanged(target)) continue;
      const fixed = this.#match(readOnly, names, target);
      if (fixed) return `${path} matches ${cite("paths.readOnly", fixed, set)}`;
      if (writable?.length && !target.mayBeText && !this.#match(writable, names.slice(0, 1))) {
        return `${path} is not within ${cite("paths.writable", writable.join('", "'), set)}`;
      }
    }
    if ((use !== "read" && use !== "write") || this.isInRoots(target)) return undefined;
    return `${path} is outside the workspace. Use a path inside, or add its folder to paths.roots`;
  }

  isInRoots({ path, from }: Target): boolean {
    const real = this.#places.resolve(path, from);
    return this.#roots.some((root) => isInside(this.#places, real, root));
  }

  /** The same rules, for a walk of a tree. */
  map(): PathMap {
    const listsOf = (
      kind: "deny" | "readOnly" | "writable",
      ...more: (readonly string[])[]
    ): Coverage[] =>
      [...more, ...this.#sets.map(({ paths }) => paths?.[kind] ?? [])]
        .filter((patterns) => patterns.length > 0)
        .map((patterns) => this.#coverage(patterns));
    const denied = listsOf("deny", this.#places.secret ?? []);
    const secret = this.#coverage(SECRET);
    const fixed = listsOf("readOnly", this.#frozen);
    return {
      roots: this.#roots,
      hidden: [secret, ...denied].flatMap(({ named }) => named),
      reserved: [...denied, ...fixed].flatMap(({ named }) => named),
      at: (path) =>
        strictest(this.isInRoots({ path, use: "read" }) ? "write" : "read", [
          spotOf(secret.at(this.#withoutVirtualenv(path)), this.#places, "nothing", "write"),
          ...denied.map((list) => spotOf(list.at(path), this.#places, "nothing", "write")),
          ...fixed.map((list) => spotOf(list.at(path), this.#places, "read", "write")),
          ...listsOf("writable").map((list) =>
            spotOf(list.at(path), this.#places, "write", "read"),
          ),
        ]),
    };
  }

  /** Some people call their virtualenv `.env`. This gives such a folder a name that is no secret's. */
  #withoutVirtualenv(path: string): string {
    return path.replace(/\/\.env(?=\/|$)/g, (name, at: number) => {
      const isVirtualenv = this.#places.list(path.slice(0, at) + name).includes("pyvenv.cfg");
      return isVirtualenv ? "/.venv" : name;
    });
  }

  /** Where the path leads, and what it is called: a link named `.env` is one, wherever it leads. */
  #namesOf({ path, from }: Target): [real: string, ...others: string[]] {
    const real = this.#places.resolve(path, from);
    if (/^[/~]|(^|\/)\.\.(\/|$)/.test(path)) {
      const cutAt = path.lastIndexOf("/") + 1;
      const folder = path.slice(0, cutAt);
      const name = path.slice(cutAt);
      if (folder === "" || name === "..") return [real];
      const names: [string, string] = [real, `${this.#places.resolve(folder, from)}/${name}`];
      // An absolute path has the same names as the relative one.
      const isPlain = !path.includes("/../") && path.startsWith(`${this.#roots[0]}/`);
      return isPlain && path !== real ? [...names, path] : names;
    }
    const spelt = `${from ?? this.#roots[0]}/${path}`;
    return spelt === real ? [real] : [real, spelt];
  }

  #match(
    patterns: readonly string[] | undefined,
    names: readonly string[],
    target?: Target,
  ): string | undefined {
    if (!patterns?.length) return undefined;
    const { covers } = this.#coverage(patterns);
    return names
      .map((name) => covers(name, target?.use === "removed"))
      .find((rule) => rule !== undefined);
  }

  #coverage(patterns: readonly string[]): Coverage {
    const forbids = this.#sets.some(
      ({ paths }) => patterns === paths?.deny || patterns === paths?.readOnly,
    );
    const known =
      this.#lists.get(patterns) ??
      coverage(patterns, this.#places, this.#roots, forbids ? readingsOf : undefined);
    this.#lists.set(patterns, known);
    return known;
  }
}

export function isChanged({ use }: Target): boolean {
  return use !== "read" && use !== "named";
}
