import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { test } from "node:test";
import { readCommandLine } from "../../../../src/governance/permissions/scope/command-line.ts";
import { scratch } from "../../../support/folder.ts";
import { seeded } from "../../../support/random.ts";

const STUBS = Array.from({ length: 8 }, (_, n) => `p${n}`);

function lineFrom(random, depth = 0) {
  const [inner, stub] = [() => lineFrom(random, depth + 1), () => random.pick(STUBS)];
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const simple = [
    stub,
    () => `${stub()} a 'b;${stub()}' "c|${stub()}" \\; ${stub()}`,
    () => `V=1 "${stub()}" 2>&1`,
    () => `>/dev/null \\${stub()} a#b`,
    () => `${stub()} \\\n ${stub()}`,
  ];
  const compound = [
    () => `${inner()} ${random.pick([";", "&&", "||", "|", "\n", "&&\n", "# ; '\n"])} ${inner()}`,
    () => `( ${inner()} )`,
    () => `{ ${inner()}; }`,
    () =>
      `${stub()} ${random.pick(["$( @ )", '"x$( @ )"', "${u:-$( @ )}", "$((1 + 0$( @ )))"]).replace("@", inner)}`,
    () => `V=\`${inner().replace(/[\\`$]/g, "\\$&")}\``,
    () => `if ${inner()}; then ${inner()}; else ${inner()}; fi`,
    () => `for v in a $(${stub()}); do ${inner()}; done`,
    () => `case a in b|c) ${inner()};; (a) ${inner()};; esac`,
    () => `{ ${stub()} <<${random.pick(["E", "'E'", "-E"])}\n${stub()} ' $(${stub()})\nE\n}`,
    () => `sh -c ${quoted(inner())}`,
    () => `eval ${quoted(inner())}`,
    () => `env V=1 ${stub()}`,
  ];
  return random.pick(depth < 3 && random.next() < 0.8 ? compound : simple)();
}

/** One stray mark, to try the lines that a grammar would never make. */
function damaged(line, random) {
  const at = random.below(line.length);
  return (
    line.slice(0, at) + random.pick([..."'\"\\;#()` \n", ""]) + line.slice(at + random.below(2))
  );
}

for (const shell of ["/bin/sh", "/bin/bash"].filter(existsSync)) {
  test(`the parser finds every program that ${shell} really starts, or says that it cannot`, (t) => {
    const folder = scratch(t, { "bin/sh": `-> ${shell}`, "bin/env": "-> /usr/bin/env" });
    for (const [n, name] of STUBS.entries()) {
      chmodSync(
        folder.put(`bin/${name}`, `#!/bin/sh\necho ${name} >> "$LOG"\nexit ${n % 2}\n`),
        0o755,
      );
    }
    const random = seeded(Number(process.env.FUZZ_SEED ?? 3));
    const rounds = 300 * Number(process.env.FUZZ_SCALE ?? 1);
    let compared = 0;
    for (let round = 0; round < rounds; round++) {
      const line = round % 2 ? damaged(lineFrom(random), random) : lineFrom(random);
      const { all, unreadable } = readCommandLine(line);
      if (unreadable) continue;
      const env = { PATH: folder.path("bin"), LOG: folder.put("log", ""), HOME: folder.home };
      spawnSync(folder.path("bin/sh"), ["-c", line], {
        cwd: folder.dir,
        env,
        timeout: 5000,
        input: "",
      });
      const found = all.map(({ words }) => words[0]?.text);
      for (const started of folder.get("log").split("\n").filter(Boolean)) {
        assert.ok(found.includes(started), `${started} was missed in: ${line}`);
        compared++;
      }
    }
    assert.ok(compared > rounds);
  });
}
