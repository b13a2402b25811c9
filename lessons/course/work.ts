/** The learner's files and progress, and running things with their file in the real one's place. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, WORK } from "../kit/folders.ts";
import type { Lesson } from "./lessons.ts";
import { misfit } from "./outdated.ts";
import { type Progress, progressAt, recordAt } from "./progress.ts";
import { starter, UNWRITTEN } from "./source.ts";

/** A check takes a second or two. One that takes this long is in a loop. */
const CHECK_MS = 60_000;

export function workFile(lesson: Lesson, work = WORK): string {
  return join(work, lesson.name, basename(lesson.file));
}

/** The learner's files for a lesson, those from an earlier version of it too. */
export function filesOf(lesson: Lesson, work = WORK): string[] {
  const folder = join(work, lesson.name);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".ts")).map((name) => join(folder, name));
}

/** Returns why the learner's work does not fit today's lesson, or `undefined` if nothing is wrong. */
export function whyOutdated(lesson: Lesson, work = WORK): string | undefined {
  const path = workFile(lesson, work);
  if (fs.existsSync(path)) return misfit(lesson, path);
  const others = filesOf(lesson, work).filter((file) => !file.includes(".earlier"));
  return others.length > 0 ? `the exercise is now in ${lesson.file}` : undefined;
}

/** Renames the learner's copy, so that a new starter can take its place. Returns the new path. */
export function setAside(lesson: Lesson, work = WORK): string {
  const path = workFile(lesson, work);
  let kept = path.replace(/\.ts$/, ".earlier.ts");
  while (fs.existsSync(kept)) kept = kept.replace(/\.ts$/, ".earlier.ts");
  fs.renameSync(path, kept);
  return kept;
}

/** Writes the starter, unless the file is there. Says whether it did. */
export function start(lesson: Lesson, work = WORK, make = starter): boolean {
  const path = workFile(lesson, work);
  if (fs.existsSync(path)) return false;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(join(work, "package.json"), '{ "type": "module" }\n');
  fs.writeFileSync(path, make(lesson, fs.realpathSync(dirname(path))), { flag: "wx" });
  return true;
}

/** Runs the lesson's test on the learner's file. `bundled` is that test with the file built in. */
export function check(
  lesson: Lesson,
  work = WORK,
  timeout = CHECK_MS,
  bundled?: string,
): { passed: boolean; report: string } {
  const reporter = `--test-reporter=${new URL("reporter.mjs", import.meta.url)}`;
  const { args, env } = swapping(lesson, work);
  const test = bundled ? [bundled] : [...args, join(ROOT, lesson.test)];
  const result = spawnSync(process.execPath, [reporter, ...test], {
    env: { ...env, LESSON_TEST: join(ROOT, lesson.test) },
    encoding: "utf8",
    timeout,
    killSignal: "SIGKILL",
  });
  if (result.error) {
    return {
      passed: false,
      report: "The check did not finish. Is there an endless loop, or an await that never ends?",
    };
  }

  const source = fs.readFileSync(workFile(lesson, work), "utf8");
  const unwritten = lesson.write.filter((name) => source.includes(`${name} ${UNWRITTEN}`));
  const crash = /^\w*Error.*(\r?\n(?!\s+at ).+)*/m.exec(result.stderr)?.[0];
  const report = [
    ...unwritten.map((name) => `${name} ${UNWRITTEN}.`),
    crash && result.status !== 0
      ? `Your file does not load, or throws:\n${crash}`
      : result.stdout.trim(),
  ];
  return { passed: result.status === 0, report: report.join("\n") };
}

/** Node's arguments and environment, with the learner's file in place if there is one. */
export function swapping(lesson: Lesson, work = WORK): { args: string[]; env: NodeJS.ProcessEnv } {
  const args = ["--import", import.meta.resolve("tsx")];
  const { NODE_TEST_CONTEXT: _, ...env } = process.env;
  const path = workFile(lesson, work);
  if (!fs.existsSync(path)) return { args, env };
  const [real, mine] = [join(ROOT, lesson.file), path].map(
    (file) => pathToFileURL(fs.realpathSync(file)).href,
  );
  const hook = new URL("swap.mjs", import.meta.url).href;
  return {
    args: [...args, "--import", hook],
    env: { ...env, LESSON_SWAP: JSON.stringify({ real, mine }) },
  };
}

/** The lesson's name without its number, so that progress survives a renumbering. */
export function keyOf({ name }: Lesson): string {
  return name.slice(3);
}

export function progressOf(lesson: Lesson): Progress {
  return progressAt(keyOf(lesson));
}

export function record(lesson: Lesson, change: Progress): void {
  recordAt(keyOf(lesson), change);
}
