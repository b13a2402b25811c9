// A test reporter for learners: the first case that fails, its input, and why, without a stack trace.
import { readFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";

const TEST_FILE = process.env.LESSON_TEST;

export default async function* report(events) {
  let passed = 0;
  let first = "";
  let total = 0;
  for await (const { type, data } of events) {
    if (type === "test:pass") passed++;
    if (type === "test:pass" || type === "test:fail") total++;
    if (type === "test:fail") first ||= describe(data.name, data.details.error);
  }
  yield `${first}${passed} of ${total} cases pass.\n`;
}

function describe(name, failure) {
  const error = failure.cause ?? failure;
  const why =
    failure.failureType === "cancelledByParent"
      ? ["  It waits for something that never comes."]
      : explain(error);
  return `${[`Not yet: ${name}.`, ...why, ...sourceOf(name, error)].join("\n")}\n`;
}

/** A case that tries several inputs gives the present one as its assertion's message. */
function explain(error) {
  const shown = (value) =>
    inspect(value, { depth: 5, breakLength: 90 }).replaceAll("\n", "\n            ");
  const isComparison = /^(deepStrictEqual|strictEqual|match)$/.test(error.operator);
  if (error.code !== "ERR_ASSERTION") return [`  It threw ${error}`, ...placeOf(error)];
  if (!isComparison) return [`  ${error.message}`];
  return [
    ...(error.generatedMessage ? [] : [`  input:    ${error.message.split("\n")[0]}`]),
    `  expected: ${shown(error.expected)}`,
    `  but got:  ${shown(error.actual)}`,
  ];
}

/** The line of the learner's file that threw, if one did. */
function placeOf(error) {
  if (!process.env.LESSON_SWAP) return [];
  const mine = fileURLToPath(JSON.parse(process.env.LESSON_SWAP).mine);
  const [, frame] = String(error.stack)
    .replaceAll("\\", "/")
    .split(`${basename(dirname(mine))}/${basename(mine)}:`);
  return frame ? [`  at ${relative(process.cwd(), mine)}:${Number.parseInt(frame, 10)}`] : [];
}

/** The case's own code, which holds its input. An arrow marks the line that failed, if it is known. */
function sourceOf(name, error) {
  const lines = readFileSync(TEST_FILE, "utf8").split(/\r?\n/);
  const start = lines.findIndex((line) => line.startsWith("test(") && line.includes(name));
  if (start < 0) return [];
  // A stack has a path or a URL, and on Windows only the file's name is the same in both.
  const frames = String(error.stack)
    .split(`${basename(TEST_FILE)}:`)
    .slice(1);
  const failed = frames.map((frame) => Number.parseInt(frame, 10) - 1);
  const body = lines.slice(start + 1, lines.indexOf("});", start));
  return [
    `  the case, at ${relative(process.cwd(), TEST_FILE)}:${start + 1}`,
    ...body.map((line, index) => `  ${failed.includes(start + 1 + index) ? "→" : " "}${line}`),
  ];
}
