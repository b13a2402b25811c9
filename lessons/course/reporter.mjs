// A test reporter for learners: the first case that fails, and why, without a stack trace.
import { inspect } from "node:util";

export default async function* report(events) {
  let passed = 0;
  let first = "";
  let total = 0;
  for await (const { type, data } of events) {
    if (type === "test:pass") passed++;
    if (type === "test:pass" || type === "test:fail") total++;
    if (type === "test:fail") first ||= `Not yet: ${data.name}.\n${explain(data.details.error)}\n`;
  }
  yield `${first}${passed} of ${total} cases pass.\n`;
}

function explain(failure) {
  const error = failure.cause ?? failure;
  const shown = (value) =>
    inspect(value, { depth: 5, breakLength: 90 }).replaceAll("\n", "\n            ");
  const isComparison = /^(deepStrictEqual|strictEqual|match)$/.test(error.operator);
  const what = isComparison
    ? `  expected: ${shown(error.expected)}\n  but got:  ${shown(error.actual)}`
    : `  ${error.message ?? error}`;
  return failure.failureType === "cancelledByParent"
    ? "  It waits for something that never comes."
    : what;
}
