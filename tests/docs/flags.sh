#!/usr/bin/env bash
# Checks that a program's --help and the OPTIONS of its manual page name the same long flags.
# Usage: flags.sh PROGRAM PAGE
set -euo pipefail

flags() {
	grep -oE -- '--[a-z][a-z-]*' | sort -u
}

in_help=$("$1" --help | flags)
# Only a tag, the line after .TP, describes a flag.
in_page=$(sed -n '/^\.SH OPTIONS/,/^\.SH /{/^\.TP/{n;s/\\-/-/g;p;};}' "$2" | flags)
diff -u --label "$1 --help" --label "$2" <(echo "$in_help") <(echo "$in_page")
