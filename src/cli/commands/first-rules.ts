/**
 * The rules that `init` writes, each group under its comment. They end up in the user's file, where
 * they can be read and changed. Nothing else in Bridle knows good commands from bad ones.
 */

const each = (program: string, rest: string): string[] =>
  rest.split(", ").map((words) => `${program} ${words} *`.trim());

export const FIRST_RULES: readonly (readonly [list: string, comment: string, rules: string[]])[] = [
  [
    "allow",
    'Plain reads. Without the sandbox, "grep -r" can read a file that a path rule denies.',
    [
      ...each("", "ls, cat, head, tail, wc, grep, rg, find, sort, cut, tr, diff, jq, stat, du"),
      ...each("git", "status, diff, log, show, blame, ls-files, rev-parse, stash list"),
      ...["which *", "echo *", "pwd", "uniq", "uniq -c", "git branch", "git branch --show-current"],
    ],
  ],
  [
    "ask",
    "Options that make a plain read write a file or start a program.",
    [
      ...each("find", "-delete*, -fprint*, -fls*"),
      ...each("rg", "--pre, --hostname-bin"),
      ...["sort -*o* *", "git --outp* *", "git -c *.*=* *"],
    ],
  ],
  [
    "ask",
    "Commands that destroy work.",
    [
      ...each("", "rm -r, rm -f, shred, truncate, dd, rsync --del*, chmod -R, chown -R"),
      ...each("git", "reset --hard, clean, restore, checkout --, checkout ., checkout -f"),
      ...each("git", "switch -f, switch --discard-changes, stash drop, stash clear, branch -D"),
      ...each("git", "branch -d -f, rebase, filter-branch, filter-repo, reflog expire"),
      ...each("git", "update-ref -d, gc --prune*, worktree remove"),
    ],
  ],
  [
    "ask",
    "Commands that publish work, or act beyond this project.",
    [
      ...each("", "git push, npm *publish, pnpm publish, yarn publish, yarn npm publish"),
      ...each("", "cargo publish, uv publish, poetry publish, twine upload, gem push"),
      ...each("", "gh * create, gh * merge, gh * delete, docker push, docker * prune"),
      ...each("", "kubectl apply, kubectl delete, terraform apply, terraform destroy, sudo, doas"),
    ],
  ],
];
