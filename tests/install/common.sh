# shellcheck shell=bash
# What the tests of packaging share. meson.build sets the variables that begin with PACKAGE_.

outside=$PACKAGE_SOURCE/tests/install/outside
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
# Meson points this at the build folder, where it would hide a library that was not installed.
unset LD_LIBRARY_PATH DESTDIR

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	[[ -z ${CI:-} ]] || fail "$*"
	echo "skipped: $*" >&2
	exit 77
}

need_program() {
	command -v "$1" >/dev/null || skip "$1 is not installed"
}

# build_outside 'COMPILER [FLAG...]' 'PKG-CONFIG ARGUMENT...' [SOURCE...]
# Makes ./program.
build_outside() {
	local compiler query answer flags
	read -ra compiler <<<"$1"
	read -ra query <<<"$2"
	shift 2
	answer=$(pkg-config --cflags --libs "${query[@]}")
	read -ra flags <<<"$answer"
	"${compiler[@]}" -Wall -Werror "$outside/program.c" "$@" "${flags[@]}" -o program
}

# The first frame is whole, and the second is the damaged rectangle.
run_outside() {
	local printed
	printed=$("$@")
	[[ $printed == "10000 600 $PACKAGE_VERSION" ]] || fail "$* printed: $printed"
}

needed_libraries() {
	LC_ALL=C readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}
