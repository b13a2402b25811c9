import assert from "node:assert/strict";
import { test } from "node:test";
import { builtinTools, createHarness } from "../../../../src/index.ts";
import { scratch, useHome } from "../../../support/folder.ts";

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

test("a line past the limits on nesting, commands or paths is not pre-approved", (t) => {
  const nested = (depth) => `${"echo $(".repeat(depth)}echo${")".repeat(depth)}`;
  return assertVerdicts(
    t,
    { permissions: { commands: { allow: ["echo *"] } } },
    {
      allow: [nested(30), "echo;".repeat(1000)],
      ask: [nested(33), "echo;".repeat(1001), `echo ${"a ".repeat(10_001)}`],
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
