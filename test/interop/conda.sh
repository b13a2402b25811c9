#!/usr/bin/env bash
# conda.sh NAME PACKAGE: installs a conda-forge package under .cache/NAME, and prints its bin folder.
set -euo pipefail
prefix=$PWD/.cache/$1
if [ ! -d "$prefix/bin" ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba: it is needed to fetch $2." >&2; exit 2; }
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$2" >&2
fi
echo "$prefix/bin"
