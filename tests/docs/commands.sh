#!/usr/bin/env bash
# Checks that the manual runs only what is installed, or else says that it needs the source tree:
# earlier in the section, on the same line, or for a whole page as "on this page ... source tree".
# A program counts as installed if it has a manual page.
# Usage: commands.sh SOURCE_ROOT
set -euo pipefail
cd "$1"

awk -v installed="$(echo docs/man/*)" '
	function runs_uninstalled(line, name) {
		# A program with arguments, in backquotes or in a block. A name alone may be a library.
		while (match(line, fenced ? "(^|[ |])damage-[a-z]+( |$)" : "`damage-[a-z]+ ")) {
			name = substr(line, RSTART, RLENGTH)
			gsub(/[` |]/, "", name)
			if (line !~ /pkg-config|dependency/ && !index(installed, "/" name ".1")) {
				return 1
			}
			line = substr(line, RSTART + RLENGTH)
		}
		return 0
	}
	FNR == 1 { page_says = section_says = fenced = 0 }
	/^```/ { fenced = !fenced }
	/^#/ && !fenced { section_says = 0 }
	/on this page.*source tree/ { page_says = 1 }
	/source tree/ && !/^\|/ { section_says = 1 }
	!page_says && !section_says && !/source tree/ &&
	(/\.\/dev( |`)|(^|[ `])build\/|-C build|meson setup/ || runs_uninstalled($0)) {
		print FILENAME ":" FNR ": say \"source tree\" first, or run what is installed: " $0
		failed = 1
	}
	END { exit failed }
' docs/*.md
