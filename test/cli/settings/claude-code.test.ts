import assert from "node:assert/strict";
import { test } from "node:test";
import { translate } from "../../../src/cli/settings/claude-code.ts";
import { scratch } from "../../support/folder.ts";

test("a rule that is too long to check is named, and the others are translated", async (t) => {
  const deny = [`Bash(${"git ".repeat(300)}:*)`, "Bash(git push:*)"];
  const file = scratch(t).put("settings.json", { permissions: { deny } });
  const { entries, remarks } = await translate([file]);
  assert.deepEqual(entries, [["permissions.commands.deny", "git push *"]]);
  assert.match(remarks.join(), /Not translated.*over 1000 characters/);
});
