#!/usr/bin/env bash
# Installs into a scratch folder and runs the program there, with no help for the loader.
# Usage: program.sh MESON BUILD_DIR INSTALLED_PROGRAM
set -euo pipefail

meson=$1
build_dir=$2
program=$3

# Installing overwrites the list of files that `ninja uninstall` removes.
log=$build_dir/meson-logs/install-log.txt
scratch=$(mktemp -d)
clean_up() {
	rm -f "$log"
	if [[ -f $scratch/log ]]; then
		mv "$scratch/log" "$log"
	fi
	rm -rf "$scratch"
}
if [[ -f $log ]]; then
	cp "$log" "$scratch/log"
fi
trap clean_up EXIT

"$meson" install -C "$build_dir" --no-rebuild --quiet --destdir "$scratch/root"
env -u LD_LIBRARY_PATH "$scratch/root$program" --backend headless --no-hud --frames 3 --json |
	grep '"frames":3,'
