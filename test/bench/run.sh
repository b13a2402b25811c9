#!/usr/bin/env bash
# Prints the table of lessons/reference/benchmarks.md: npm run bench -- FOLDER
# FOLDER holds calls.jsonl, tools.jsonl and queries.jsonl, from the Berkeley Function Calling Leaderboard.
set -euo pipefail
data=${1:-../shared/data/bfcl}
[ test/peers/node_modules -nt test/peers/package-lock.json ] || npm ci --prefix test/peers --ignore-scripts >&2
npm run --silent build

echo "| Measure | Bridle | Compared with | Its figure | Ratio | Bar on the ratio | Result |"
echo "|---|---|---|---|---|---|---|"

# A part that fails must not cost the rows of the others.
status=0
part() {
  node "$@" || { status=1; echo "$* failed." >&2; }
}
part test/bench/waits.mjs
part test/bench/files.mjs
if command -v bwrap >/dev/null; then part test/bench/sandbox.mjs; else echo "No bubblewrap: its row is left out." >&2; fi
part --import tsx test/bench/other-loops.mjs
part --expose-gc test/bench/turns.mjs
if command -v micromamba >/dev/null; then part test/bench/postgres.mjs; else echo "No micromamba: PostgreSQL's row is left out." >&2; fi
part test/bench/start-up.mjs
if [ -f "$data/calls.jsonl" ]; then part test/bench/schemas.mjs "$data"; else echo "No data in $data: its rows are left out." >&2; fi
part test/bench/scale.mjs
part test/bench/limits.mjs
part --import tsx test/bench/growth.ts
exit $status
