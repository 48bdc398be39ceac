#!/usr/bin/env bash
# Makes the manual and the API reference in build/docs. It fails on a public name without a comment,
# and on a broken link.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/packages.sh

(($# == 0)) || die "docs takes no arguments"
need doxygen python3
python3 -B -m tools.docs.build
