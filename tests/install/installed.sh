#!/usr/bin/env bash
# Installs this build in a temporary folder, and builds a downstream program against it.
# Usage: installed.sh shared|static|cxx|cmake|guides|programs [PROGRAM...]
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

read -ra modules <<<"$PACKAGE_MODULES"

# Prints a C file that references every function in a pkg-config module's installed headers.
use_every_function() {
	local header=${1#damage-} flags
	header=${header%%-*}.h
	read -ra flags < <(pkg-config --cflags "$1")
	echo "#include <damage/$header>"
	echo 'void (*every_function[])(void) = {'
	echo "#include <damage/$header>" | cc -E -P "${flags[@]}" - | tr -d '\n' | tr ';' '\n' |
		sed -n 's/.*visibility("default")))[^(]*\(dmg_[a-z0-9_]*\)(.*/(void (*)(void))\1,/p' | grep .
	echo '};'
}

# link_each_module COMPILER [PKG-CONFIG OPTION]
link_each_module() {
	local module
	for module in "${modules[@]}"; do
		echo "$module"
		use_every_function "$module" >functions.c
		build_downstream "$1" "${2:-} $module" functions.c
		run_downstream env LD_LIBRARY_PATH="$libdir" ./program
		needed_libraries program >"$module.needs"
	done
}

try_shared() {
	link_each_module "$PACKAGE_CC"
	local module
	for module in "${modules[@]}"; do
		grep -qxF "lib$module.so.0" "$module.needs" || fail "lib$module.so.0 was not linked"
	done
}

try_static() {
	rm -f "$libdir"/libdamage*.so*
	link_each_module "$PACKAGE_CC" --static
	# Visibility does not apply to archives, so an internal name could clash with the program's.
	nm --extern-only --defined-only --format=just-symbols "$libdir"/libdamage*.a >symbols
	if grep -v -e '^dmg_' -e '^__' symbols; then
		fail "these names lack the prefix"
	fi
	# The fully static link from the manual. Not every system has a static pixman.
	if [[ -z $PACKAGE_FLAGS && -f $(pkg-config --variable=libdir pixman-1)/libpixman-1.a ]]; then
		cp "$downstream/program.c" .
		bash -c "$(grep '^cc -static ' "$PACKAGE_SOURCE/docs/installing.md")"
		run_downstream ./a.out
	fi
}

try_cxx() {
	need_program c++
	link_each_module "c++ -x c++ -std=c++11 $PACKAGE_FLAGS"
}

try_cmake() {
	need_program cmake
	CC=$PACKAGE_CC cmake -G Ninja -S "$downstream" -B cmake
	cmake --build cmake
	run_downstream cmake/program
}

# Runs the commands on standard input in an empty folder, with this build's compiler as cc.
run_as_reader() (
	cd "$(mktemp -d "$scratch/reader.XXXXXX")"
	export LD_LIBRARY_PATH=$libdir
	unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET XDG_RUNTIME_DIR
	bash -euo pipefail -c "cc() { command $PACKAGE_CC -Wall -Werror \"\$@\"; }; $(cat)"
)

# Each guide's first commands print what the guide shows, and an example's opening comment builds it.
try_guides() {
	local block=$PACKAGE_SOURCE/tests/docs/block.sh page commands printed name examples
	for page in "$PACKAGE_SOURCE"/docs/*.md; do
		grep -q '](\.\./examples/guides/[a-z_]*\.c)' "$page" || continue
		echo "$page"
		commands=$(awk '/^```sh/ { block = ""; next } /^```text/ { exit } /^```/ { last = block }
			{ block = block $0 "\n" } END { print last }' "$page")
		printed=$(run_as_reader <<<"$commands")
		diff -u <("$block" text "$page") - <<<"$printed"
	done
	if pkg-config --exists damage-egl imgui sdl2; then
		run_as_reader <<<"$("$block" sh <(sed '/^```$/q' "$PACKAGE_SOURCE/docs/imgui.md")); [[ -x a.out ]]"
	fi
	examples=$(pkg-config --variable=examplesdir damage)
	for name in wayland x11; do
		commands=$(sed -n '1,/\*\//s/^ \*   //p' "$examples/$name.c")
		[[ $(<"$PACKAGE_SOURCE/docs/presenters.md") == *"$commands"* ]] ||
			fail "presenters.md builds $name.c in another way"
		printed=$(run_as_reader <<<"cp '$examples/$name.c' .; $commands; ! ./$name 2>&1")
		[[ $printed == *"$name: cannot connect"* ]] || fail "$name printed: $printed"
	done
	if pkg-config --exists damage-wlroots-0.18; then
		commands=$(sed -n '1,/\*\//s/^ \*   //p' "$examples/wlroots/main.c")
		run_as_reader <<<"cp '$examples'/wlroots/* .; $commands; WLR_BACKENDS=headless ./damage-desktop true"
	fi
}

# With no environment at all, as in a CI job that has set nothing up.
try_check() {
	env -i "$prefix/bin/damage-check" --json --report report --timeout 60 -- "$prefix/bin/damage-particles" \
		--size 200x120 --count 20 --frames 5 --hold --no-hud | tail -n 1 | grep '"result":"clean"'
	grep -F 'libdamage particles' report/index.html
	[[ -s report/waste-1.png ]] || fail "the report has no map of the waste"
}

try_imgui() {
	env -i "$prefix/bin/damage-imgui" --backend headless --size 400x300 --frames 5 --verify --json |
		grep '"verified_frames":5,"wrong_frames":0,'
}

try_vnc() {
	local viewer greeting
	start_xvfb
	start_server env -i "$prefix/bin/damage-vnc" --source "$x_display" --port 0
	exec {viewer}<>"/dev/tcp/127.0.0.1/${first_line##* }"
	read -r -u "$viewer" greeting
	[[ $greeting == 'RFB 003.008' ]] || fail "damage-vnc sent: $greeting"
}

try_desktop() {
	env -i WLR_BACKENDS=headless "$prefix/bin/damage-desktop" --effects --verify --json -- \
		"$prefix/bin/damage-particles" --size 200x120 --frames 5 | grep '"stale_pixels":0'
}

# The launcher must find its preload, the preload its module, and the module the libraries.
try_wlroots() {
	need_program cage
	mkdir -m 700 runtime
	env -i PATH="$PATH" XDG_RUNTIME_DIR="$PWD/runtime" WLR_BACKENDS=headless WLR_RENDERER=pixman \
		"$prefix/bin/damage-wlroots" cage -- "$prefix/bin/damage-particles" --frames 5 2>&1 | tee cage.log
	grep -q 'damage-wlroots: cage paints with libdamage' cage.log
}

# Without LD_LIBRARY_PATH: the programs must find the libraries by their run path.
try_programs() {
	local program
	for program in "$@"; do
		"$prefix/bin/$program" --help | grep -F "$program"
		"$prefix/bin/$program" --version | grep -F "$(pkg-config --modversion damage)"
		[[ $(ldd "$prefix/bin/$program") != *"$PACKAGE_BUILD/"* ]] || fail "$program uses the build folder"
		case ${program#damage-} in
		check | desktop | imgui | vnc | wlroots) "try_${program#damage-}" ;;
		esac
	done
	"$prefix/bin/damage-particles" --backend headless --frames 3 --json | grep '"frames":3,'
	diff <(ls "$prefix/bin") <(find "$scratch/root" -path '*/man1/*.1' -printf '%f\n' | sed 's/\.1$//' | sort) ||
		fail "each installed program needs a manual page"
}

install_build
"try_$1" "${@:2}"
