// Runs the official JSON Schema Test Suite: npm run check -- conformance FOLDER
// FOLDER holds tests/{draft2020-12,draft7,formats}, remotes/ and metaschemas/.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compileSchema } from "../../src/schema/compile.ts";

const folder = process.argv[2];
if (!folder || !existsSync(join(folder, "tests"))) {
  console.error(
    "Name the folder of the JSON Schema Test Suite: npm run check -- conformance FOLDER",
  );
  process.exit(2);
}

const filesIn = (name) =>
  readdirSync(join(folder, name), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".json"))
    .map((file) => ({ file, json: JSON.parse(readFileSync(join(folder, name, file), "utf8")) }));

const documents = Object.fromEntries([
  ...filesIn("remotes").map(({ file, json }) => [`http://localhost:1234/${file}`, json]),
  ...filesIn("metaschemas").map(({ json }) => [json.$id, json]),
]);

const SUITES = {
  "draft2020-12": { dialect: "2020-12" },
  draft7: { dialect: "draft-07" },
  formats: { assertFormats: true },
};

for (const [suite, options] of Object.entries(SUITES)) {
  const tally = { passed: 0, failed: 0 };
  for (const { file, json: groups } of filesIn(`tests/${suite}`)) {
    for (const { schema, description, tests } of groups) {
      for (const test of tests) {
        const got = verdict(schema, options, test.data);
        tally[got === test.valid ? "passed" : "failed"]++;
        if (got !== test.valid) console.log(`${file}: ${description}: ${test.description}: ${got}`);
      }
    }
  }
  console.log(`${suite}: ${tally.passed} passed, ${tally.failed} failed`);
  if (tally.failed > 0 || tally.passed === 0) process.exitCode = 1;
}

function verdict(schema, options, data) {
  try {
    return compileSchema(schema, { ...options, documents })(data).length === 0;
  } catch (error) {
    return String(error);
  }
}
