/** Finds the system's programs, where a command cannot have put one of its own. */
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { isInside } from "../governance/paths/index.ts";
import { localPlaces } from "./places.ts";

/** `PATH` without the folders in `roots`, where a command could leave a `bwrap` of its own. */
export function safePath(
  path = process.env.PATH ?? "",
  roots: readonly string[] = [process.cwd()],
): string {
  const places = localPlaces("/");
  const isSafe = (folder: string): boolean =>
    isAbsolute(folder) &&
    !roots.some((root) =>
      [folder, places.resolve(folder)].some((at) => isInside(places, at, root)),
    );
  // An empty PATH would mean the current folder.
  return path.split(":").filter(isSafe).join(":") || "/usr/bin";
}

export function programIn(path: string, name: string): string | undefined {
  return path
    .split(":")
    .map((folder) => join(folder, name))
    .find(existsSync);
}
