// The baseline: a loop that runs what parses, and returns the exception otherwise.
// It has just enough of a harness's shape for the evaluation to run it.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { createHarness } from "../../src/index.ts";
import { callsOf, textOf } from "../../src/kernel/record/messages.ts";

export function bareLoop({ model, tools, settings: { maxTurns = Infinity } = {} }) {
  function resultOf({ id, name, arguments: text }) {
    try {
      const tool = tools.find((each) => each.name === name);
      if (!tool) throw new ReferenceError(`${name} is not defined`);
      const value = tool.run(JSON.parse(text));
      const output = typeof value === "string" ? value : JSON.stringify(value ?? null);
      return { callId: id, output, isError: false };
    } catch (error) {
      return { callId: id, output: String(error), isError: true };
    }
  }

  async function run(prompt) {
    // It gets Bridle's system prompt, so its first request is Bridle's too.
    const system = await systemPrompt();
    const messages = [{ role: "user", text: prompt }];
    for (let turn = 0; turn < maxTurns; turn++) {
      const { blocks } = await model.stream({ system, tools, messages, turn }, () => {});
      const calls = callsOf(blocks);
      if (calls.length === 0) return { reason: "done", text: textOf(blocks) };
      messages.push({ role: "assistant", blocks, model: model.name });
      messages.push({ role: "results", results: calls.map(resultOf) });
    }
    return { reason: "max_turns", text: "" };
  }
  return { on() {}, close() {}, session: () => ({ run }) };
}

async function systemPrompt() {
  const stream = async ({ system }) => ({ blocks: [{ type: "text", text: system }] });
  return (await createHarness({ model: { name: "echo", stream } }).run("?")).text;
}

/** Gives the built-in tools the bodies that one would write first. The model is told the same. */
export function withPlainBodies(tools, workspace) {
  // A real model chooses these paths, so they cannot leave the workspace.
  const at = (path) => join(workspace, join("/", path));
  const read = (path) => readFileSync(at(path), "utf8");
  const isFile = (path) => statSync(at(path)).isFile();
  function filesIn(path = ".") {
    if (isFile(path)) return [path];
    const names = readdirSync(at(path), { recursive: true }).sort();
    return names.map((name) => relative(workspace, at(join(path, name)))).filter(isFile);
  }
  const bodies = {
    echo: ({ text }) => text,
    get_time: () => new Date().toISOString(),
    read_file: ({ path }) => read(path).trimEnd(),
    list_files: ({ path }) => filesIn(path).join("\n"),
    search_files: ({ pattern, path }) =>
      filesIn(path)
        .flatMap((name) =>
          read(name)
            .split("\n")
            .flatMap((line, n) => (line.match(pattern) ? `${name}:${n + 1}: ${line}` : [])),
        )
        .join("\n"),
    write_file({ path, content }) {
      mkdirSync(dirname(at(path)), { recursive: true });
      writeFileSync(at(path), content);
      return `Wrote ${path}.`;
    },
    edit_file({ path, old, new: text }) {
      if (!read(path).includes(old)) throw new Error("old text not found");
      writeFileSync(at(path), read(path).split(old).join(text));
      return `Edited ${path}.`;
    },
  };
  function bodyOf(name) {
    return (input) => {
      try {
        return bodies[name](input);
      } catch (error) {
        // The scratch folder's name is random, and would make each run differ.
        throw new Error(error.message.replaceAll(`${workspace}/`, ""));
      }
    };
  }
  return tools.map((tool) => ({ ...tool, run: bodyOf(tool.name) }));
}
