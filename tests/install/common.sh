# shellcheck shell=bash
# Helpers for the packaging tests. meson.build sets the PACKAGE_* variables.

downstream=$PACKAGE_SOURCE/tests/install/downstream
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

# build_downstream 'COMPILER [FLAG...]' 'PKG-CONFIG ARGUMENT...' [SOURCE...]
# Builds ./program.
build_downstream() {
	local compiler query answer flags
	read -ra compiler <<<"$1"
	read -ra query <<<"$2"
	shift 2
	answer=$(pkg-config --cflags --libs "${query[@]}")
	read -ra flags <<<"$answer"
	"${compiler[@]}" -Wall -Werror "$downstream/program.c" "$@" "${flags[@]}" -o program
}

# Expects a full repaint, then the damaged rectangle, then the library's and the headers' versions.
run_downstream() {
	local printed
	printed=$("$@")
	[[ $printed == "10000 600 $PACKAGE_VERSION $PACKAGE_VERSION" ]] || fail "$* printed: $printed"
}

needed_libraries() {
	LC_ALL=C readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}
