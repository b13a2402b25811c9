#!/usr/bin/env bash
# Installs and builds what service.mjs needs, and runs it: npm run check -- service CUSTOMERS
set -euo pipefail
[ -d test/peers/node_modules/pg ] || npm ci --prefix test/peers --ignore-scripts
npm run --silent build
node test/campaigns/service.mjs "$@"
