import assert from "node:assert/strict";
import { test } from "node:test";
import { readCommandLine } from "../../../src/governance/commands/command-line.ts";
import { pathsOf } from "../../../src/governance/commands/command-paths.ts";
import {
  catches,
  parseCommandPattern,
  YES,
} from "../../../src/governance/commands/command-patterns.ts";
import { builtinTools, createHarness } from "../../../src/index.ts";
import { scratch, useHome } from "../../support/folder.ts";

async function assertVerdicts(t, settings, expected) {
  const { dir: workspace, home } = scratch(t, { ".env": "", "private.txt": "", "sub/a": "" });
  useHome(t, home);
  const session = createHarness({
    workspace,
    tools: builtinTools({ workspace }),
    settings,
  }).session();
  for (const [want, commands] of Object.entries(expected)) {
    for (const command of commands) {
      const { verdict, reason } = await session.explain("run_command", { command });
      assert.equal(verdict, want, `${command.slice(0, 80)}: ${reason}`);
    }
  }
}

test("a deny rule catches every spelling of its command, and nothing else", (t) =>
  assertVerdicts(
    t,
    { mode: "auto", permissions: { commands: { deny: ["git tag *", "tidy -rf *"] } } },
    {
      deny: [
        ...[
          "git tag",
          "A=1 /usr/bin/git -C x --no-pager t'a'g",
          "(ls; { git tag; })",
          "echo `git tag`",
        ],
        ...[
          "sudo -u me env -i A=1 timeout -s KILL 5 git tag",
          "xargs -n 1 git tag",
          "env a-b=1 git tag",
          "bash -lc 'ls && git tag'",
        ],
        ...[
          "cat <<E\n$(git tag)\nE",
          "echo ${x:-$(git tag)}",
          "for a in 1; do git tag; done",
          "eval git tag",
        ],
        ...[
          "case a in a) git tag;; esac",
          "find . -exec git tag {} +",
          "tidy x -f -r",
          "g\\it tag 'open",
        ],
      ],
      ask: [
        "$GIT tag",
        "git $WHAT",
        "git t?g",
        "echo tag | xargs git",
        "echo x | sh",
        "f() { ls; }",
        "echo 'open",
      ],
      allow: [
        ...[
          "git log --grep tag",
          "git commit -m tag",
          'git commit -m "$(date)"',
          "echo git tag # git tag",
        ],
        ...[
          "cat <<'E'\n$(git tag)\nE",
          "sudo echo git tag",
          "command -v git tag",
          "tidy -r x",
          "echo $((1 + 2))",
        ],
      ],
    },
  ));

test("an allow rule is literal, and must cover the whole line", (t) =>
  assertVerdicts(
    t,
    {
      permissions: {
        commands: { allow: ["ls *", "echo *", "cd *", "git status", "find *", "timeout 5 make"] },
      },
    },
    {
      allow: [
        "ls",
        "ls -l *.ts | echo",
        'echo "$(ls)" $X',
        "ls 2>&1 >/dev/null",
        "timeout 5 make",
        "cd sub && ls > ../out",
        "ls $HOME",
      ],
      ask: [
        "lsof",
        "./ls",
        "A=1 ls",
        "PATH=.; ls",
        "git status -s",
        "ls & make",
        "ls $X",
        "env ls",
        "find . -exec make ';'",
        "ls > $OUT",
      ],
    },
  ));

test("a redirect is a read or a write, and a word may not name what is forbidden", (t) =>
  assertVerdicts(
    t,
    { mode: "auto", permissions: { paths: { deny: ["private.txt"], readOnly: ["gen"] } } },
    {
      deny: [
        ...[
          "ls >> gen/a",
          "ls > ../a",
          "wc < /etc/hostname",
          "cd gen && ls > a",
          "ls | tee gen/a",
          "cp a .git/hooks/x",
        ],
        ...[
          "cat .env",
          "cat .e*",
          "cat p*.txt",
          "cat .{env,x}",
          "cat $HOME/.ssh/id",
          "cd sub; cat ../priv*",
          "x --file=.env",
        ],
      ],
      ask: ["cat $FILE", "cd $DIR; ls > a"],
      allow: [
        "cat gen/a",
        "cp gen/a b",
        "ls sub/*",
        "cat .env.example",
        "ls /usr/bin",
        "echo $FILE",
        "git add .git",
      ],
    },
  ));

test("with no rule that could hide in it, an unreadable line is left to the mode", (t) =>
  assertVerdicts(t, { mode: "auto" }, { allow: ["$X y", "cat $FILE"] }));

test("a covered line is L2, but its redirect still gets the mode's question", (t) =>
  assertVerdicts(
    t,
    { mode: "careful", role: "developer", permissions: { commands: { allow: ["ls *"] } } },
    {
      allow: ["ls"],
      ask: ["ls > a"],
      deny: ["make"],
    },
  ));

test("a line past the limits on nesting, commands or paths is denied, even with no rules", (t) => {
  const nested = (depth) => `${"echo $(".repeat(depth)}echo${")".repeat(depth)}`;
  return assertVerdicts(
    t,
    { mode: "auto" },
    {
      allow: [nested(30), "echo;".repeat(1000)],
      deny: [
        nested(33),
        `${"env ".repeat(40)}ls`,
        `sh -c '${nested(33)}'`,
        `cat {.env,${"a".repeat(5000)}}`,
        "echo;".repeat(1001),
        `echo ${"a ".repeat(10_001)}`,
      ],
    },
  );
});

test("a rule catches what its author meant, however they spelt it", (t) =>
  assertVerdicts(
    t,
    {
      mode: "auto",
      permissions: {
        commands: { deny: ["git push:*", "rm -rf ~", "fetch *"] },
        paths: { deny: ["*.{pem,key} ", "$HOME/mine"] },
      },
    },
    {
      deny: [
        "git push -f a b",
        "rm -Rf ~/",
        "rm --force --recursive ~",
        "npm exec -- fetch x",
        "cat a.pem",
        "cat ~/mine/a",
        "cat $BRIDLE_HOME/x",
      ],
      ask: ["npx -c 'fetch x'", "sudo -s", "echo fetch | . /dev/stdin"],
    },
  ));

test("a program that is known to change its operands is held to the rules for writes", async (t) => {
  await assertVerdicts(
    t,
    { mode: "auto", permissions: { paths: { readOnly: ["sub/a"] } } },
    {
      deny: [
        "rm -r sub",
        "mv sub other",
        "cp x .git/hooks/ -v",
        "cp -t .git x",
        "dd of=sub/a",
        "perl -pi -e s/a/b/ sub/a",
      ],
      allow: ["mv x sub", "mkdir -p sub", "rsync -a sub/ copy/ --exclude .git"],
    },
  );
  await assertVerdicts(
    t,
    { permissions: { commands: { allow: ["tee *", "mkdir *"] }, paths: { writable: ["docs"] } } },
    {
      deny: ["tee sub/a"],
      allow: ["tee -a docs/a", "mkdir -p docs"],
    },
  );
  await assertVerdicts(
    t,
    { permissions: { commands: { allow: ["tee *"] } } },
    { ask: ["tee ../outside"] },
  );
});

test("a word that opens nothing is no reason to deny or ask", (t) =>
  assertVerdicts(
    t,
    {
      permissions: {
        paths: { deny: ["build"] },
        commands: { allow: ["echo *", "npm *", "grep *", "git commit *", "cat"] },
      },
    },
    {
      allow: [
        "echo .env >> .gitignore",
        "npm run build",
        "grep -r x . --exclude=.env",
        "git commit -m \"$(cat <<'EOF'\nFix (it)\nEOF\n)\"",
      ],
      deny: ["echo .env | xargs cat", "grep x build/a"],
    },
  ));

test("removing or overwriting outside the workspace asks even in auto", (t) =>
  assertVerdicts(
    t,
    { mode: "auto" },
    {
      ask: [
        ...["rm -rf ~/Documents", "rmdir ../a", "unlink ../a", "shred -n 1 ../a", "mv ../a ."],
        ...["mv a --target-directory=..", "truncate -s0 ../a", "chmod -R 0 ../a", "chmod -w ../a"],
        ...["find ../a -name b -delete", "cd ../a && find -delete", "dd if=a of=../a", "cp a ../a"],
        ...[
          "sudo nice rm ../a",
          "sh -c 'cd ~; rm a'",
          "env -C .. rm a",
          "rm {a,../a}",
          "rm -- -a/../../a",
        ],
        ...['rm "$A"', "ls | xargs rm", "cd $A && rm a", 'eval "rm $A"', "f() { rm ../a; }; f"],
      ],
      allow: [
        ...["rm -rf build sub/*", "cd sub && rm ../b", "find . -name '*.o' -delete", "chmod +x a"],
        ...["cp /etc/hostname a", "mkdir -p ../a", "truncate -r ../a b", "dd if=a of=/dev/null"],
        ...["sed -i -e /a/d -e /b/d c", 'cp a "$B"', "docker run --rm $(f() { :; })"],
      ],
    },
  ));

test("a pattern that looks like a secret's name is not denied, and the secret still is", (t) =>
  assertVerdicts(
    t,
    { mode: "auto" },
    {
      allow: [
        "jq .env package.json",
        "jq -r .env.PORT a",
        "grep -n .env .gitignore",
        "rg -A 3 .env",
      ],
      ask: [
        "grep -e .env a",
        "yq .env",
        "git grep .env",
        "find . -name .env",
        "git commit -m .env",
      ],
      deny: [
        ...["cat .env", "grep a .env", "grep .env .env", "grep -f .env a", "grep -ea .env"],
        ...["grep -e a .env", "grep .e*", "jq . .env", "jq --rawfile a .env .", "grep a < .env"],
        "echo $((n)); cat .env",
      ],
    },
  ));

test("a rule with an odd space in it holds as it looks", (t) => {
  const deny = ["one\u00a0*", "two\u2009a\u3000*", "\ufeffthree\u200ba", "fo\u00adur *\u200e"];
  return assertVerdicts(
    t,
    { mode: "auto", permissions: { commands: { deny } } },
    { deny: ["one a", "two a b", "three a", "four a"], allow: ["two b"] },
  );
});

test("the case of a program's name counts only where the disk says so", () => {
  const rule = parseCommandPattern("Git push *");
  for (const ignoreCase of [true, false]) {
    const places = { workspace: "/w", resolve: (path) => path, list: () => [] };
    const line = readCommandLine("SUDO GIT push; Env RM /a", ignoreCase);
    const isCaught = line.all.some(({ words }) => catches(rule, words, ignoreCase) === YES);
    assert.equal(isCaught, ignoreCase);
    const endangered = pathsOf(line, places).endangered.map(({ path }) => path);
    assert.deepEqual(endangered, ignoreCase ? ["/a"] : []);
  }
});

test("a file that is copied into a folder is written there, however the options are spelt", (t) =>
  assertVerdicts(
    t,
    { mode: "auto", permissions: { paths: { readOnly: ["gen", "./notes.txt", "*.lock"] } } },
    {
      deny: [
        ...["cp sub/notes.txt .", "mv sub/notes.txt ./", "cp -r /srv/gen/ .", "cp /srv/.envrc ."],
        ...["cp -t . sub/notes.txt", "cp -rt gen a", "cp --target-directory gen a"],
        ...[
          "install a gen/a -m 644",
          "cp a gen/a -S .old",
          "cp -tgen a",
          "cd sub && cp /srv/.envrc ..",
          "cp a.lock sub",
          "cp a.lock new/",
          "install -oroot a notes.txt",
          "install -gadm a notes.txt",
          "sed -i -es/a/b/ gen/a",
        ],
        ...["sed --in-place --expression=s/a/b/ gen/a", "sed -i --file=script gen/a"],
      ],
      allow: [
        ...["cp notes.txt sub", "cp a.lock a.bak", "cp -r gen backup", "cp -t sub notes.txt gen/a"],
        ...[
          "cp -r sub/. .",
          "cp -r .git gen backup",
          "mv -t . sub/b",
          "cp --parents sub/notes.txt .",
          "install -d sub/gen .",
          "cp -a sub/* .",
          "sed -i -f gen/script a",
        ],
      ],
    },
  ));

test("rsync's options, a folder of protected files and popd hide no path", async (t) => {
  const { dir: workspace } = scratch(t, {
    "docs/a.md": "",
    "notes/a.txt": "",
    "web/a": "",
    "pkg/a/b.pem": "",
  });
  const paths = {
    readOnly: ["docs/*.md", "notes/*.md", "src/gen"],
    deny: ["config/key", "{web,pkg}/**/*.pem"],
  };
  const settings = { mode: "auto", permissions: { paths } };
  const session = createHarness({
    workspace,
    tools: builtinTools({ workspace }),
    settings,
  }).session();
  for (const [command, verdict] of [
    ["rsync -a web/ src/gen/ --exclude-from skip.txt", "deny"],
    ["rsync -a --exclude x web/ src/gen/ --include a", "deny"],
    ["rsync -a src/gen/ web/ --exclude-from docs/a.md", "allow"],
    ["rm -r docs", "deny"],
    ["rm -r notes", "allow"],
    ["rm -r pkg", "deny"],
    ["rm -r web", "allow"],
    ["pushd src/gen && popd && touch b", "allow"],
    ["mv a docs -S .old", "allow"],
    ["cp -r .git /srv/", "ask"],
    ["pushd web && popd && cat config/key", "deny"],
  ]) {
    assert.equal((await session.explain("run_command", { command })).verdict, verdict, command);
  }
});
