// Makes the course's recordings anew, each as a file that `--script` replays.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KIT, STORIES } from "../../lessons/kit/recordings/stories.ts";
import { createHarness } from "../../src/index.ts";
import { aloud, lineOf } from "./remember.ts";
import { CACHE } from "./servers.ts";
import { CUSTOMER } from "./shop.ts";

export async function record(model) {
  const folder = join(CACHE, "recordings");
  mkdirSync(folder, { recursive: true });
  for (const [name, { prompt, tools }] of Object.entries(STORIES)) {
    const given = tools();
    const untrusted = given.map((tool) => tool.name).filter((each) => each === "read_review");
    const harness = createHarness({
      model: aloud(model),
      tools: given,
      workspace: KIT,
      settings: { maxTurns: 4, permissions: { untrusted } },
      // A person approves a refund, and rejects what `flow` asks about.
      ask: async ({ step }) => ({ approved: step !== "flow" }),
    });
    let script = "";
    harness.on("turn_finished", ({ blocks }) => {
      script += `${lineOf(blocks)}\n`;
    });
    await harness.session(name, { principal: CUSTOMER }).run(prompt);
    await harness.close();
    writeFileSync(join(folder, `granite-${name}.jsonl`), script);
  }
  console.log(`The recordings are in ${folder}.`);
}
