/** `npm run lesson`: the course's own command line. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { table } from "../../src/cli/terminal/style.ts";
import { messageOf } from "../../src/kernel/outcome.ts";
import { didYouMean } from "../../src/kernel/suggest.ts";
import { type Lesson, loadLessons } from "./lessons.ts";
import { oneMoreHint, onSave } from "./progress.ts";
import { change, excerpt } from "./source.ts";
import { refuseWithoutWsl } from "./windows.ts";
import {
  check,
  filesOf,
  keyOf,
  progressOf,
  record,
  setAside,
  start,
  swapping,
  whyOutdated,
  workFile,
} from "./work.ts";

const lessons = await loadLessons();
const shown = (path: string): string => relative(process.cwd(), path);

const COMMANDS: Record<string, [help: string, run: (lesson: Lesson, rest: string[]) => void]> = {
  start: [
    "make your copy of the exercise",
    (lesson) => {
      refuseWithoutWsl(lesson, "exercise");
      const path = shown(workFile(lesson));
      if (whyOutdated(lesson) && existsSync(workFile(lesson))) setAside(lesson);
      for (const earlier of filesOf(lesson).filter((file) => file !== workFile(lesson))) {
        console.log(
          `Your earlier work is kept in ${shown(earlier)}. Copy from it what still fits.`,
        );
      }
      console.log(
        start(lesson) ? `Your file is ${path}.` : `${path} is there already, and is left as it is.`,
      );
      const task =
        lesson.write.length > 0 ? `Write ${lesson.write.join(" and ")}` : "Add your tool";
      console.log(
        `${task}, as ${shown(lesson.page)} describes. Then: npm run lesson check ${lesson.number}`,
      );
    },
  ],
  check: [
    "run the real tests on your copy",
    (lesson, rest) => checkLesson(lesson, rest.includes("--watch")),
  ],
  watch: ["check again each time you save", (lesson) => checkLesson(lesson, true)],
  hint: ["show one more hint", (lesson) => console.log(oneMoreHint(keyOf(lesson), lesson.hints))],
  solution: [
    "show the real code",
    ({ file, write, add }) =>
      console.log(
        add?.code ?? [`// ${file}`, ...write.map((name) => excerpt(file, name))].join("\n\n"),
      ),
  ],
  run: [
    "start the lesson's REPL, with your copy if you have one",
    (lesson, rest) => {
      refuseWithoutWsl(lesson, "program");
      refuseOutdated(lesson);
      const { args, env } = swapping(lesson);
      if (env.LESSON_SWAP) {
        console.log(`With ${shown(workFile(lesson))} in place of ${lesson.file}.`);
      }
      const { status } = spawnSync(process.execPath, [...args, lesson.main, ...rest], {
        env,
        stdio: "inherit",
      });
      process.exitCode = status ?? 1;
    },
  ],
  diff: [
    "show what the lesson adds to the one before",
    (lesson) => {
      const before = lessons[lesson.number - 2];
      console.log(before ? change(before, lesson) : readFileSync(lesson.main, "utf8"));
    },
  ],
};

function refuseOutdated(lesson: Lesson): void {
  const why = whyOutdated(lesson);
  if (!why) return;
  const problem = `Your copy does not fit this version of the lesson: ${why}.`;
  const wayOut = `"npm run lesson start ${lesson.number}" keeps it, and makes a new one beside it.`;
  throw new Error(`${problem}\n${wayOut} Then copy your code into the new one.`);
}

function checkLesson(lesson: Lesson, isWatching: boolean): void {
  refuseWithoutWsl(lesson, "exercise");
  refuseOutdated(lesson);
  const path = workFile(lesson);
  if (!existsSync(path)) throw new Error(`Start it first: npm run lesson start ${lesson.number}`);
  function once(): void {
    const { passed, report } = check(lesson);
    // A lesson that was passed stays passed, even if a newer starter has replaced the answer.
    if (passed) record(lesson, { passed });
    const next = passed
      ? `Done. Try it: npm run lesson run ${lesson.number}`
      : `Stuck? npm run lesson hint ${lesson.number}`;
    console.log(`${report}\n${next}`);
    if (isWatching) console.log(`\nWatching ${shown(path)}. Ctrl-C stops.\n`);
    process.exitCode = passed ? 0 : 1;
  }
  if (isWatching) onSave(path, once);
  once();
}

function list(): void {
  const rows = lessons.map((lesson) => {
    const title = /^# \d+\. (.*)/.exec(readFileSync(lesson.page, "utf8"))?.[1] ?? lesson.name;
    const status = progressOf(lesson).passed ? "done" : filesOf(lesson).length > 0 ? "started" : "";
    return [String(lesson.number).padStart(2), title, status];
  });
  const commands = Object.entries(COMMANDS).map(([name, [help]]) => [
    `npm run lesson ${name} N`,
    help,
  ]);
  console.log("These are part two. For part one and the interludes, see lessons/README.md.\n");
  console.log(`${table(rows)}\n\n${table(commands)}`);
}

try {
  const [name, number, ...rest] = process.argv.slice(2);
  const lesson = lessons.find((each) => each.number === Number(number));
  if (name === undefined || name === "list") list();
  else if (!Object.hasOwn(COMMANDS, name)) {
    const known = Object.keys(COMMANDS);
    throw new Error(
      `There is no command "${name}".${didYouMean(name, known) || ` There are: ${known.join(", ")}.`}`,
    );
  } else if (!lesson) {
    throw new Error(`Say which lesson, from 1 to ${lessons.length}: npm run lesson ${name} 1`);
  } else COMMANDS[name]?.[1](lesson, rest);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
