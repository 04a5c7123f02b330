#!/usr/bin/env bash
# Checks that what was written for a release still prints what it did then. See README.md.
# Usage: compat.sh RELEASE source|binary|programs TOOLKIT|record PREFIX
set -euo pipefail
here=$(realpath "$(dirname "$0")")
released=$here/$1 recorded=$here/$1-output
# shellcheck source=tests/install/common.sh
source "$here/../install/common.sh"
# shellcheck source=tests/compat/build-0.1.sh
source "$here/build-$1.sh"
# shellcheck source=tests/compat/runs-0.1.sh
source "$here/runs-$1.sh"
unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET DMG_KERNELS
# Mesa and fontconfig leak.
export ASAN_OPTIONS=detect_leaks=0:${ASAN_OPTIONS:-}

digest_sources() (
	cd "$released"
	find . -type f | LC_ALL=C sort | xargs sha256sum | sha256sum
)

# list_macros [FLAG...]
list_macros() {
	local flags
	read -ra flags < <(pkg-config --cflags damage-{wayland,xcb,cairo,egl})
	printf '#include <damage/%s.h>\n' damage wayland xcb cairo egl | cc "$@" "${flags[@]}" -E -dM - |
		grep '^#define DMG_' | grep -v '^#define DMG_VERSION_'
}

# expect_lines EXPECTED ACTUAL
# Lines may have been added.
expect_lines() {
	if grep -vxFf "$2" "$1"; then
		diff -u "$1" "$2" || true
		fail "the first lines above are gone"
	fi
}

# run_examples [FLAG...]
run_examples() {
	build_examples "$@"
	export LD_LIBRARY_PATH=$libdir PATH=$PWD/bin:$PATH
	run_guides >guides.txt
	run_programs >programs.txt
}

expect_same_output() {
	diff -u <(cat "$recorded"/{guides,programs}.txt) <(cat {guides,programs}.txt)
}

try_source() {
	install_build
	[[ $(digest_sources) == "$(<"$recorded/sources.sha256")" ]] || fail "$released has changed"
	list_macros -I"$released/include" >released-macros
	list_macros >macros
	expect_lines released-macros macros
	run_examples
	expect_same_output
}

# With the release's own headers, the programs are those that were built at the time.
try_binary() {
	install_build
	run_examples -I"$released/include"
	expect_same_output
}

try_programs() {
	install_build
	PATH=$prefix/bin:$(dirname "$1"):$PATH
	run_programs >programs.txt
	run_trace >trace.txt
	expect_lines "$recorded/programs.txt" programs.txt
	expect_lines "$recorded/trace.txt" trace.txt
}

try_record() {
	libdir=$1/lib
	export PKG_CONFIG_PATH=$libdir/pkgconfig PATH=$1/bin:$PATH
	[[ $(pkg-config --modversion damage) == "${released##*/}.0" ]] || fail "$1 has another release"
	mkdir -p "$recorded"
	run_examples
	record_rects
	run_trace >trace.txt
	digest_sources >sources.sha256
	cp {guides,programs,trace}.txt sources.sha256 "$recorded"
}

read -ra cairo < <(pkg-config --cflags --libs cairo)
cc "$here/png-pixels.c" "${cairo[@]}" -o png-pixels
"try_$2" "${@:3}"
