#!/usr/bin/env bash
# Checks that each relative link leads to a file and a heading, and that the README lists each page.
# Usage: links.sh SOURCE_ROOT
set -euo pipefail
cd "$1"

# Prints a page without its fenced blocks.
prose() {
	awk '/^```/ { fenced = !fenced; next } !fenced' "$1"
}

anchors() {
	prose "$1" | sed -n 's/^#\+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

status=0
for page in ./README.md docs/*.md; do
	while read -r link; do
		path=${link%%#*}
		target=${page%/*}/${path:-${page##*/}}
		if [[ ! -e $target ]] ||
			{ [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$target"); }; then
			echo "$page: nothing at $link"
			status=1
		fi
	done < <(prose "$page" | grep -oE '\]\([^):]+\)' | sed 's/^..//; s/.$//')
	if [[ $page == docs/* ]] && ! grep -qF "]($page)" README.md; then
		echo "README.md: no link to $page"
		status=1
	fi
done
exit "$status"
