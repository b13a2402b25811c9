#!/usr/bin/env bash
# Tries Bridle against other people's software: npm run check -- interop FOLDER
# FOLDER holds make-scripted.mjs, which writes a tiny model with fixed replies for llama.cpp to serve.
set -euo pipefail
recipe=${1:-../shared/real-server}/make-scripted.mjs
[ -f "$recipe" ] || { echo "There is no $recipe. Name its folder: npm run check -- interop FOLDER" >&2; exit 2; }

[ test/peers/node_modules -nt test/peers/package-lock.json ] || npm ci --prefix test/peers --ignore-scripts
if [ -z "${LLAMA_SERVER:-}" ]; then
  LLAMA_SERVER=$(bash test/interop/conda.sh llama 'llama.cpp=9222=cpu*')/llama-server
fi
mkdir -p .cache
node "$recipe" .cache/tiny.gguf
LLAMA_SERVER=$LLAMA_SERVER LLAMA_MODEL=$PWD/.cache/tiny.gguf \
  node --import tsx --test --test-reporter=spec test/interop/*.ts
