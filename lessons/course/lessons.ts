/** The lessons, found by their folders. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../kit/folders.ts";

export interface Exercise {
  /** The real file, which is also the solution. */
  readonly file: string;
  /** The functions whose bodies the starter lacks. */
  readonly write: readonly string[];
  /** For an exercise that adds to the file instead: the solution's lines, and where they go. */
  readonly add?: { readonly before: string; readonly code: string };
  /** The real tests of that file. */
  readonly test: string;
  readonly hints: readonly string[];
  /** The modules of `src/`, or folders of them, that a reader first meets in this lesson. */
  readonly introduces: readonly string[];
  /** Set if the lesson's REPL prints something else on a machine without a working sandbox. */
  readonly needsSandbox?: boolean;
}

export interface Lesson extends Exercise {
  readonly number: number;
  /** The folder's name: `03-validation`. */
  readonly name: string;
  readonly main: string;
  readonly page: string;
}

export async function loadLessons(): Promise<Lesson[]> {
  const names = readdirSync(join(ROOT, "lessons")).filter((name) => /^\d\d-/.test(name));
  return Promise.all(
    names.sort().map(async (name) => {
      const at = (file: string): string => join(ROOT, "lessons", name, file);
      const exercise: Exercise = (await import(pathToFileURL(at("exercise.ts")).href)).default;
      return {
        ...exercise,
        name,
        number: Number.parseInt(name, 10),
        main: at("main.ts"),
        page: at("README.md"),
      };
    }),
  );
}
