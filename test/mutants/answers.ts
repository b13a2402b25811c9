/**
 * `npm run check -- answers [LESSON…]`. A check that passes a wrong answer teaches that answer. So
 * each wrong answer in the table gets the learner's own check, which must fail and show the input.
 * A TypeError from inside the test explains nothing, so it does not count.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadLessons } from "../../lessons/course/lessons.ts";
import { solution } from "../../lessons/course/source.ts";
import { check, start, workFile } from "../../lessons/course/work.ts";
import { ROOT } from "../../lessons/kit/folders.ts";
import { bundle } from "../support/bundle.mjs";
import { WRONG_ANSWERS } from "./wrong-answers.ts";

/** A check that hangs has not caught anything. */
const TIMEOUT_MS = 120_000;

const wanted = process.argv.slice(2).map(Number);
const lessons = (await loadLessons()).filter(
  ({ number }) => wanted.length === 0 || wanted.includes(number),
);
if (lessons.length === 0) {
  console.error("Name lessons by their numbers: npm run check -- answers 3 4");
  process.exit(2);
}
const copies = mkdtempSync(join(tmpdir(), "bridle-answers-"));
process.on("exit", () => rmSync(copies, { recursive: true, force: true }));

let caught = 0;
let problems = 0;
for (const lesson of lessons) {
  const answers = WRONG_ANSWERS[lesson.number] ?? [];
  if (answers.length < 2) complain(`MISSING   ${lesson.name} needs two wrong answers or more.`);
  const { passed, report } = await checked(lesson, solution);
  if (passed) for (const answer of answers) await tryAnswer(lesson, answer);
  else complain(`UNPROVEN  ${lesson.name}: the solution fails too.\n${report}`);
}
console.log(problems ? `Problems: ${problems}.` : `All ${caught} wrong answers were caught.`);
process.exit(problems ? 1 : 0);

async function tryAnswer(lesson, { name, text, replacement, file = lesson.file }) {
  const label = `${lesson.number}, ${name}`;
  const exercise = { ...lesson, file };
  const count = solution(exercise, copies).split(text).length - 1;
  if (count !== 1) return complain(`STALE     ${label}: ${file} has its text ${count} times.`);

  const answer = (...args) => solution(...args).replace(text, () => replacement);
  const { report } = await checked(exercise, answer);
  const failure = /^Not yet: (.*)/m.exec(report)?.[1];
  if (!failure) return complain(`SURVIVED  ${label}: ${report}`);
  if (/^ {2}It threw TypeError/m.test(report)) return complain(`UNCLEAR   ${label}:\n${report}`);
  if (!/^ {2}(input|the case)\b/m.test(report)) return complain(`NO INPUT  ${label}:\n${report}`);
  caught++;
  console.log(`caught    ${label}: ${failure}`);
}

async function checked(lesson, make) {
  const work = mkdtempSync(join(copies, "work-"));
  start(lesson, work, make);
  const swap = { real: join(ROOT, lesson.file), mine: workFile(lesson, work) };
  const [bundled] = await bundle([join(ROOT, lesson.test)], { swap });
  return check(lesson, work, TIMEOUT_MS, bundled);
}

function complain(message) {
  problems++;
  console.error(message);
}
