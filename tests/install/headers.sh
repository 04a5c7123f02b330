#!/usr/bin/env bash
# Compiles each public header on its own, included twice to test its include guard.
# Usage: headers.sh INCLUDE_DIR 'HEADERS TO SKIP' COMPILER [FLAG...]
set -euo pipefail

include_dir=$1
skipped=$2
shift 2

compiled=0
for path in "$include_dir"/damage/*.h; do
	header=${path##*/}
	if [[ " $skipped " == *" $header "* ]]; then
		continue
	fi
	echo "$header"
	printf '#include <damage/%s>\n' "$header" "$header" |
		"$@" -I "$include_dir" -Wall -Wextra -Wconversion -Wshadow -Wundef -pedantic -Werror \
			-fsyntax-only -
	compiled=$((compiled + 1))
done
((compiled > 0))
