# shellcheck shell=bash disable=SC2154
# The core's unit tests on other processors. Needs packages.sh, and dev's $root and functions.

cross_cache=${XDG_CACHE_HOME:-$HOME/.cache}/libdamage
declare -A debian_architectures=([aarch64]=arm64 [i686]=i386)

# fetch_sysroot FOLDER DEBIAN_ARCHITECTURE
# apt uses the system's sources but lists of its own, so dpkg learns of no new architecture.
# The folder gets its name only once it is whole.
fetch_sysroot() {
	local partial=$1.partial package
	local state=$partial/apt
	local apt=(apt-get -qq -o "APT::Architecture=$2" -o "APT::Architectures=$2"
		-o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$state"
		-o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none)
	echo "dev: unpacking pixman and Check for $2 in $1" >&2
	rm -rf "$partial"
	mkdir -p "$state/lists/partial"
	# One source that lacks the architecture should not stop the others.
	"${apt[@]}" update >&2 || true
	if ! (cd "$state" && "${apt[@]}" download "${sysroot_packages[@]}" >&2); then
		rm -rf "$partial"
		cat >&2 <<-END
			dev: apt's sources gave no $2 packages. Debian's have them. Ubuntu keeps Arm in a
			separate archive, which you must add, and builds only some packages for i386.
			Or unpack these in $1 yourself: ${sysroot_packages[*]}
		END
		return 1
	fi
	for package in "$state"/*.deb; do
		dpkg-deb --extract "$package" "$partial"
	done
	rm -rf "$state"
	mv -T "$partial" "$1"
}

# Prints what starts a program of that processor's, as the items of a Meson list.
cross_launcher() {
	local libc=/usr/$1-linux-gnu
	if [[ $1 == aarch64 ]]; then
		# The oldest kind of core, so that a later instruction fails.
		echo "'qemu-aarch64', '-cpu', 'cortex-a53', '-L', '$libc'"
	elif "$libc/lib/ld-linux.so.2" --version >/dev/null 2>&1; then
		echo "'$libc/lib/ld-linux.so.2', '--library-path', '$libc/lib'"
	else
		echo "'qemu-i386', '-L', '$libc'"
	fi
}

# configure_cross PROCESSOR
# Only configures: meson test builds what the chosen tests need.
configure_cross() {
	local architecture=${debian_architectures[$1]}
	local sysroot=$cross_cache/sysroot-$1 places=$root/build/cross-$1.ini
	need_packages "${cross_packages[@]}" "gcc-$1-linux-gnu" "libc6-dev-$architecture-cross"
	mkdir -p "$cross_cache" "$root/build"
	(
		flock 9
		[[ -d $sysroot ]] || fetch_sysroot "$sysroot" "$architecture"
	) 9>"$sysroot.lock"
	local constants
	constants=$(printf '%s\n' '[constants]' "sysroot = '$sysroot'" "launcher = [$(cross_launcher "$1")]")
	# Meson reads cross files only for a new build folder.
	if [[ $(cat "$places" 2>/dev/null) != "$constants" ]]; then
		rm -rf "$root/build/cross-$1"
		echo "$constants" >"$places"
	fi
	# shellcheck disable=SC2034 # For build.
	local targets=(build.ninja)
	build "build/cross-$1" --cross-file "$places" --cross-file "$root/scripts/cross/$1.ini" \
		-Dauto_features=disabled -Dtests=enabled -Dwerror="$(is_ci)"
}

run_test_cross() {
	local processors=(aarch64 i686) processor logs=()
	if [[ ${1:-} == aarch64 || ${1:-} == i686 ]]; then
		processors=("$1")
		shift
	fi
	for processor in "${processors[@]}"; do
		configure_cross "$processor"
		run_suite "cross-$processor" --suite unit "$@"
		logs+=("$root/build/cross-$processor/meson-logs/testlog.json")
	done
	print_passed "${logs[@]}"
}
