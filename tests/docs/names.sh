#!/usr/bin/env bash
# Checks that each dmg_ or DMG_ name in the manual and the headers' comments is declared in a public
# header, or is read from the environment. One that ends in an underscore is a prefix.
# Usage: names.sh SOURCE_ROOT
set -euo pipefail
cd "$1"

readonly pattern='\b(dmg|DMG)_[A-Za-z0-9_]+'

known=$(
	sed -E 's|/\*.*||; /^[[:space:]]*\*/d' include/damage/*.h | grep -oE "$pattern"
	grep -rhoE --include='*.c' --include='*.h' '"DMG_[A-Z_]+"' src tests | tr -d '"'
)

grep -oE "$pattern" README.md docs/*.md docs/man/* include/damage/*.h | sort -u | awk -F: '
	NR == FNR { known = known " " $0 " "; next }
	!index(known, " " $2 ($2 ~ /_$/ ? "" : " ")) { print $1 ": no such name as " $2; failed = 1 }
	END { exit failed }
' <(sort -u <<<"$known") -
