#!/bin/sh
# Runs in the terminal of the VNC rows. Fills it with text, then prints one to three more lines for
# each Return. With "echo", shows what is typed.
[ "$1" = echo ] || stty -echo
exec 3<"$(dirname "$0")/../../../include/damage/scene.h"

print_lines() {
	text='' left=$1
	while [ "$left" -gt 0 ] && IFS= read -r line <&3; do
		text="$text$line
" left=$((left - 1))
	done
	printf %s "$text"
}

print_lines 60
step=0
while read -r _; do
	print_lines $((1 + step % 3))
	step=$((step + 1))
done
