#!/usr/bin/env bash
# Prints the table of lessons/reference/benchmarks.md: npm run bench -- FOLDER
# FOLDER holds calls.jsonl, tools.jsonl and queries.jsonl, from the Berkeley Function Calling Leaderboard.
set -euo pipefail
data=${1:-../shared/data/bfcl}
[ test/peers/node_modules -nt test/peers/package-lock.json ] || npm ci --prefix test/peers --ignore-scripts >&2
npm run --silent build

echo "| Measure | Bridle | Beside | Ratio | Bar |"
echo "|---|---|---|---|---|"
node --expose-gc test/bench/turns.mjs
node test/bench/other-loops.mjs
if command -v micromamba >/dev/null; then node test/bench/postgres.mjs; else echo "No micromamba: PostgreSQL's row is left out." >&2; fi
node test/bench/start-up.mjs
if [ -f "$data/calls.jsonl" ]; then node test/bench/schemas.mjs "$data"; else echo "No data in $data: its rows are left out." >&2; fi
node test/bench/scale.mjs
node test/bench/files.mjs
if command -v bwrap >/dev/null; then node test/bench/sandbox.mjs; else echo "No bubblewrap: its row is left out." >&2; fi
node --import tsx test/bench/growth.ts
