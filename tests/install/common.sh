# shellcheck shell=bash
# Helpers for the packaging tests. meson.build sets the PACKAGE_* variables.

downstream=$PACKAGE_SOURCE/tests/install/downstream
scratch=$(mktemp -d)
servers=()
trap 'stop_servers; rm -rf "$scratch"' EXIT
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

# start_server COMMAND...
# Runs it until the test ends, and waits for its first line of output, which goes to $first_line.
start_server() {
	local output
	exec {output}< <(exec "$@")
	servers=("$!" "${servers[@]}")
	read -r -u "$output" first_line || fail "$1 did not start"
}

stop_servers() {
	local server
	for server in "${servers[@]}"; do
		kill "$server" 2>/dev/null || true
		wait "$server" || true
	done
	servers=()
}

# Sets $x_display.
start_xvfb() {
	need_program Xvfb
	start_server Xvfb -displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 320x240x24
	# shellcheck disable=SC2034 # For the caller.
	x_display=:$first_line
}

# Installs this build in the temporary folder, and sets $prefix, $libdir and PKG_CONFIG_PATH.
install_build() {
	prefix=$scratch/root$PACKAGE_PREFIX
	libdir=$scratch/root$PACKAGE_LIBDIR
	(
		# Installing overwrites the list of files that `ninja uninstall` removes.
		log=$PACKAGE_BUILD/meson-logs/install-log.txt
		exec 9>"$log.lock"
		flock 9
		[[ ! -f $log ]] || cp "$log" log
		trap 'rm -f "$log"; [[ ! -f log ]] || mv log "$log"' EXIT
		meson install -C "$PACKAGE_BUILD" --no-rebuild --quiet --destdir "$scratch/root"
	)
	sed -i "s|^prefix=.*|prefix=$prefix|" "$libdir"/pkgconfig/*.pc
	export PKG_CONFIG_PATH=$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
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
