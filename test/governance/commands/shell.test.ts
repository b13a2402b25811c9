import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { test } from "node:test";
import { readCommandLine } from "../../../src/governance/commands/command-line.ts";
import { scratch } from "../../support/folder.ts";
import { seeded } from "../../support/random.ts";

const STUBS = Array.from({ length: 8 }, (_, n) => `p${n}`);

/** Places where bash evaluates text. `@` is a subscript that starts a stub, and `$x` holds one too. */
const EVALUATED = [
  ...[": $((x))", ": $(($x + 1))", ": $(($(echo x)))", ": $[x]", "((x))", "(\\\n(x))", "let x"],
  ...[
    ": ${x:x}",
    ": ${x:0:x}",
    ": ${a[x]}",
    ": ${#a[x]}",
    ": ${!x}",
    ": ${x@P}",
    ': "${u:-${x:x}}"',
  ],
  ...["for ((; x; )); do break; done", "[[ x -eq 1 ]]", "[[ a && 1 -lt x ]]", "[[ -v @ ]]"],
  ...["a[x]=1", "a[1 + x]=1", "time a[x]=1", "a=([x]=1)", ": {a[x]}>f", ": <<E\n$((x))\nE\n:"],
  ...["declare -i n=x", "typeset @=1", "declare -n r=@; : $r", "readonly -a r='($(p1))'"],
  ...["printf -v @ 1", 'o=-v; printf "$o" @ 1', 'command printf -v"$x" 1', "printf {-v,@} 1"],
  ...["test -v @", '[ ! -v "$x" ]', 'o="-v $x"; [ $o ]', 'o=-v; [ "$o" "$x" ]'],
  ...['set -- -v @; test "$@"', "read @ <<<1", 'builtin read -r "$x" <<<1', "unset 'DIRSTACK[x]'"],
  ...["OPTIND=x", "RANDOM=$x", "export OPTIND=x", "read OPTIND <<<x", "getopts x OPTIND -x"],
  ...["for OPTIND in x; do :; done", ": & wait -n -p @", "PS4=$x; set -x; :", ': >&"$x"'],
  ...["mapfile -c 1 -C p1 <<<1", "compgen -W '$(p1)'", "jobs -x p1", "hash -p bin/p1 q; q"],
  ...["10>f p1", "1\\\n0>f p1", "{fd}>f p1", "time { p1; }", "time ! p1", "time if p1; then :; fi"],
  ...["time time while p1; do :; done", "coproc { p1; }; wait", "[[ a =~ a|#b ]]; p1\n:"],
  ...["HOME=p1; $HOME", "set -H -o history\n: p1\n!!:1"],
].map((line) => `x=@; a=1; ${line}`.replace(/(?<![$x])@/g, () => "'a[$(p0)]'"));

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
      `${stub()} ${random.pick(["$( @ )", '"x$( @ )"', "${u:-$( @ )}", "$((1 + 0$( @ )))", "$((1 + 2)) ${u:-$( @ )}"]).replace("@", inner)}`,
    () => `V=\`${inner().replace(/[\\`$]/g, "\\$&")}\``,
    () => `if ${inner()}; then ${inner()}; else ${inner()}; fi`,
    () => `for v in a $(${stub()}); do ${inner()}; done`,
    () => `case a in b|c) ${inner()};; (a) ${inner()};; esac`,
    () => `{ ${stub()} <<${random.pick(["E", "'E'", "-E"])}\n${stub()} ' $(${stub()})\nE\n}`,
    () => `sh -c ${quoted(inner())}`,
    () => `eval ${quoted(inner())}`,
    () => `env V=1 ${stub()}`,
    () => `time { ${inner()}; }`,
    () => `${random.pick(["3", "10", "{fd}"])}>/dev/null ${stub()}`,
    () => random.pick(EVALUATED),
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

/** Returns a function that runs a line in `shell`, under the name sh, and lists the stubs it started. */
function runnerFor(t, shell) {
  const folder = scratch(t, { "bin/sh": `-> ${shell}`, "bin/env": "-> /usr/bin/env" });
  for (const [n, name] of STUBS.entries()) {
    const script = `#!/bin/sh\necho ${name} >> "$LOG"\nexit ${n % 2}\n`;
    chmodSync(folder.put(`bin/${name}`, script), 0o755);
  }
  return (line) => {
    const env = { PATH: folder.path("bin"), LOG: folder.put("log", ""), HOME: folder.home };
    const options = { cwd: folder.dir, env, timeout: 5000, input: "" };
    spawnSync(folder.path("bin/sh"), ["-c", line], options);
    return folder.get("log").split("\n").filter(Boolean);
  };
}

function missedIn(line, started) {
  const { all, unreadable } = readCommandLine(line);
  const found = all.map(({ words }) => words[0]?.text);
  return unreadable ? [] : started.filter((stub) => !found.includes(stub));
}

for (const shell of ["/bin/dash", "/bin/bash"].filter(existsSync)) {
  test(`the parser finds every program that ${shell} really starts, or says that it cannot`, (t) => {
    const run = runnerFor(t, shell);
    const random = seeded(Number(process.env.FUZZ_SEED ?? 3));
    const rounds = 400 * Number(process.env.FUZZ_SCALE ?? 1);
    let compared = 0;
    for (let round = 0; round < rounds; round++) {
      const line = round % 2 ? damaged(lineFrom(random), random) : lineFrom(random);
      if (readCommandLine(line).unreadable) continue;
      const started = run(line);
      assert.deepEqual(missedIn(line, started), [], line);
      compared += started.length;
    }
    assert.ok(compared > rounds / 2);
  });
}

test("no program hides in text that bash evaluates", { skip: !existsSync("/bin/bash") }, (t) => {
  const run = runnerFor(t, "/bin/bash");
  const live = EVALUATED.map((line) => [line, run(line)]).filter(([, started]) => started.length);
  assert.deepEqual(
    live.filter(([line, started]) => missedIn(line, started).length > 0),
    [],
  );
  // Versions of bash differ in what they evaluate, but most of the lines must prove something.
  assert.ok(live.length > EVALUATED.length / 2);
});

test("everyday lines stay readable", () => {
  const lines = [
    ...["echo $((1 + 2)) $((0x10 * (3 - $?)))", "echo ${x:-a} ${#x} ${x%.ts} ${x/a/b} ${x:0:7}"],
    ...["echo ${PIPESTATUS[0]}", 'printf "%s\\n" "$x"', 'printf "Hello $x"', "time npm test"],
    ...['[ -f "$x" ] && [ "$a" = "$b" ]', "[ $? -eq 0 ]", "[[ -f a && -d b ]]", "time (make)"],
    ...['while IFS= read -r line; do echo "$line"; done < a', 'export PATH="$HOME/bin:$PATH"'],
    ...["unset A B", "make & wait $!", "set -eux", "ls 2>&1 >&2", "head -n 10 >a", "grep HOME a"],
  ];
  for (const line of lines) assert.equal(readCommandLine(line).unreadable, undefined, line);
});
