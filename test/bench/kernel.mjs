// The kernel with no parts. The package does not export it, so the benchmark bundles this file.
import { createKernel } from "../../src/kernel/kernel.ts";
import { beginRun, runLoop } from "../../src/kernel/loop/loop.ts";

export function createHarness({ tools, model, settings: { maxTurns } }) {
  const kernel = createKernel({ tools, settings: { maxTurns } });
  function run(prompt) {
    const session = kernel.open("default");
    beginRun(session, { prompt });
    return runLoop({ kernel, session, model });
  }
  return { run, close() {} };
}
