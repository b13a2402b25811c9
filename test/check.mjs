// `npm run check -- NAME [ARGUMENTS]`: the checks that are too slow for `npm test`, or that need
// more than Node. npm puts tsx and tsc on the PATH.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const NODE_TEST = "node --import tsx --test --test-reporter=spec";

/** The arguments go to the end of `command`. A check that `takes` nothing refuses any. */
const CHECKS = {
  simulate: {
    takes: "[SEEDS [FIRST]]",
    does: "Checks the guarantees in generated scenarios.",
    command: "node test/simulation/main.mjs",
  },
  mutants: {
    takes: "[NAME]",
    does: "Checks that a test or the simulation catches each broken guard.",
    command: "tsx test/mutants/run.ts",
  },
  power: {
    takes: "[SEEDS]",
    does: "Measures how many planted faults the simulation catches.",
    command: "tsx test/mutants/power.ts",
  },
  parts: {
    does: "Deletes each part in a copy, and compiles and runs what is left.",
    command: `${NODE_TEST} test/parts/deletable.ts`,
  },
  conformance: {
    takes: "FOLDER",
    does: "Runs the JSON Schema Test Suite.",
    command: "tsx test/conformance/run.ts",
  },
  interop: {
    takes: "[FOLDER]",
    does: "Tests Bridle against other people's programs.",
    command: "bash test/interop/run.sh",
  },
  campaign: {
    takes: "[KILLS [SEED]]",
    does: "Kills the real process at random moments.",
    command: "npm run --silent build && tsx test/campaigns/crash.ts",
  },
  service: {
    takes: "[CUSTOMERS]",
    does: "Kills the instances and the database of the example service.",
    command: "bash test/campaigns/service.sh",
  },
  installed: {
    does: "Tries the package as installed from a tarball and from git.",
    command: `${NODE_TEST} test/install/install.ts`,
  },
  answers: {
    takes: "[LESSON…]",
    does: "Checks that each exercise's test catches wrong answers.",
    command: "tsx test/mutants/answers.ts",
  },
  stages: {
    does: "Checks that each stage's test catches wrong answers.",
    command: `${NODE_TEST} test/lessons/prove-stages.ts`,
  },
  crlf: {
    does: "Runs the course in a clone that has Windows line endings.",
    command: `${NODE_TEST} test/lessons/crlf.ts`,
  },
  pages: {
    takes: "[PART]",
    does: "Refreshes the excerpts, transcripts and outputs in the pages.",
    command: "tsx lessons/course/refresh.ts",
  },
  translated: {
    takes: "PAGE…",
    does: "Records that a page and its Chinese twin say the same.",
    command: "tsx lessons/course/translated.ts",
  },
  book: {
    does: "Builds the book, follows its links, and reads it in Chromium.",
    command: `${NODE_TEST} test/book/browser.ts`,
  },
  playground: {
    does: "Plays the playground's levels in Chromium.",
    command: `tsc -p lessons/playground && ${NODE_TEST} test/playground/browser.ts`,
  },
  screenshots: {
    does: "Takes the pictures of the playground.",
    command: "tsx test/playground/screenshots.ts",
  },
};

const [name, ...args] = process.argv.slice(2);
if (name === undefined) {
  console.log(usage());
  process.exit(0);
}
if (!Object.hasOwn(CHECKS, name)) refuse(`There is no check "${name}".`);
const { takes, command } = CHECKS[name];
if (!takes && args.length > 0) refuse(`The check "${name}" takes no arguments.`);

// Ctrl-C reaches the check too. This process lives on until that has cleaned up.
process.on("SIGINT", () => {});
const { status, error } = spawnSync("sh", ["-c", `${command} "$@"`, name, ...args], {
  cwd: fileURLToPath(new URL("..", import.meta.url)),
  stdio: "inherit",
});
if (error) throw error;
process.exit(status ?? 1);

function usage() {
  const rows = Object.entries(CHECKS).map(
    ([each, { takes = "", does }]) => `  ${`${each} ${takes}`.padEnd(26)}${does}`,
  );
  return ["Usage: npm run check -- NAME [ARGUMENTS]", "", ...rows].join("\n");
}

function refuse(problem) {
  console.error(`${problem}\n${usage()}`);
  process.exit(2);
}
