// Kills the built command line at random moments and resumes it: npm run check -- campaign KILLS [SEED]
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { envFor, jsonLines, launch, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { calls } from "../support/harness.ts";
import { seeded } from "../support/random.ts";

const [kills = 40, seed = 1] = process.argv.slice(2).map(Number);
const TURNS = 12;
const TOOLS = `import { appendFileSync } from "node:fs";
const effect = async ({ id }) => {
  appendFileSync("effects", id + "\\n");
  await new Promise((resolve) => setTimeout(resolve, 2));
  return id;
};
const base = { description: "", inputSchema: { type: "object" } };
export default [
  { ...base, name: "look", risk: "L1", idempotent: true, run: ({ id }) => id },
  { ...base, name: "pay", risk: "L2", run: effect },
  { ...base, name: "send", risk: "L3", run: effect },
];`;
const turn = (_, n) =>
  calls(...["look", "pay", ...(n % 3 ? [] : ["send"])].map((name) => [name, { id: name + n }]));
const SCRIPT = jsonLines([...Array.from({ length: TURNS }, turn), { text: "Done." }]);
const JOURNAL = "../home/.bridle/sessions/s.jsonl";

test(`${kills} kills repeat no effect, lose no finished call, and leave every session open`, async (t) => {
  const random = seeded(seed);
  const tally = { kills: 0, sessions: 0, outcomeUnknown: 0 };
  while (tally.kills < kills) {
    const folder = scratch(t, { "t.mjs": TOOLS, script: SCRIPT });
    const args = [
      join(ROOT, "dist/main.js"),
      "--json",
      "--session",
      "s",
      "--tools",
      "t.mjs",
      "--script",
      "script",
    ];
    const shown = new Set();
    for (
      let journal = "";
      !/"reason":"done".*\n/.test(journal);
      journal = folder.get(JOURNAL) ?? ""
    ) {
      const input = [
        /"run_started".*\n/.test(journal) ? "/resume" : "go",
        ...Array(TURNS).fill("/approve"),
      ];
      const running = launch(args, { cwd: folder.dir, env: envFor(folder), input });
      // One kill in five falls during start-up, and the rest among the calls.
      const isEarly = random.next() < 0.2;
      if (!isEarly) await running.waitFor(/\n/);
      await sleep(random.below(isEarly ? 250 : 50));
      running.child.kill("SIGKILL");
      const { code, err, all } = await running;
      assert.ok(code === null || code === 0, err);
      if (code === null) tally.kills++;
      for (const { callId } of all("call_finished")) shown.add(callId);
    }

    assert.equal((await launch(args, { cwd: folder.dir, env: envFor(folder) })).code, 0);
    const records = folder
      .get(JOURNAL)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const finished = records.filter(({ type }) => type === "call_finished");
    const effects = folder.get("effects").trim().split("\n");
    assert.equal(new Set(effects).size, effects.length, "an effect was repeated");
    assert.equal(finished.length, TURNS * 2 + TURNS / 3);
    for (const id of shown)
      assert.ok(
        finished.some(({ callId }) => callId === id),
        "a finished call was lost",
      );
    for (const { tool, status, code, output } of finished) {
      assert.ok(
        code === "outcome_unknown" ||
          (status === "ok" && (tool === "look" || effects.includes(output))),
      );
    }
    tally.sessions++;
    tally.outcomeUnknown += finished.filter(({ code }) => code === "outcome_unknown").length;
  }
  t.diagnostic(JSON.stringify(tally));
});
