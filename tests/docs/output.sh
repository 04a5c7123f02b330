#!/usr/bin/env bash
# Checks that a program succeeds, and prints exactly what its page shows in a block marked "text".
# Usage: output.sh PROGRAM PAGE [ARGUMENT...]
set -euo pipefail

printed=$("$1" "${@:3}")
diff -u <("$(dirname "$0")/block.sh" text "$2") - <<<"$printed"
