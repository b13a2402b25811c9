// The baseline: a loop that runs what parses, and returns the exception otherwise.
// It has just enough of a harness's shape for the evaluation to run it.
import { callsOf, textOf } from "../../src/kernel/record/messages.ts";

export function bareLoop({ model, tools, system }) {
  function resultOf({ id, name, arguments: text }) {
    try {
      const tool = tools.find((each) => each.name === name);
      if (!tool) throw new ReferenceError(`${name} is not defined`);
      return { callId: id, output: tool.run(JSON.parse(text)), isError: false };
    } catch (error) {
      return { callId: id, output: String(error), isError: true };
    }
  }

  async function run(prompt) {
    const messages = [{ role: "user", text: prompt }];
    for (let turn = 0; ; turn++) {
      const { blocks } = await model.stream({ system, tools, messages, turn }, () => {});
      const calls = callsOf(blocks);
      if (calls.length === 0) return { reason: "done", text: textOf(blocks) };
      messages.push({ role: "assistant", blocks, model: model.name });
      messages.push({ role: "results", results: calls.map(resultOf) });
    }
  }
  return { on() {}, close() {}, session: () => ({ run }) };
}
