# shellcheck shell=bash disable=SC2154
# ./dev test-cross: the core's unit tests on other architectures. Needs packages.sh, and dev's $root
# and functions.

cross_cache=${XDG_CACHE_HOME:-$HOME/.cache}/libdamage
declare -A debian_architectures=([aarch64]=arm64 [i686]=i386)

# fetch_sysroot FOLDER DEBIAN_ARCHITECTURE
# apt uses the system's sources with private package lists, so dpkg gains no foreign architecture.
# The folder is renamed into place only when complete.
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

# Prints the command that runs that architecture's programs, as the items of a Meson list.
cross_launcher() {
	local libc=/usr/$1-linux-gnu
	if [[ $1 == aarch64 ]]; then
		# An ARMv8.0 core, so that newer instructions trap.
		echo "'qemu-aarch64', '-cpu', 'cortex-a53', '-L', '$libc'"
	elif "$libc/lib/ld-linux.so.2" --version >/dev/null 2>&1; then
		echo "'$libc/lib/ld-linux.so.2', '--library-path', '$libc/lib'"
	else
		echo "'qemu-i386', '-L', '$libc'"
	fi
}

# configure_cross PROCESSOR
configure_cross() {
	local architecture=${debian_architectures[$1]}
	local sysroot=$cross_cache/sysroot-$1 constants_file=$root/build/cross-$1.ini
	need_packages "${cross_packages[@]}" "gcc-$1-linux-gnu" "libc6-dev-$architecture-cross"
	mkdir -p "$cross_cache" "$root/build"
	(
		flock 9
		[[ -d $sysroot ]] || fetch_sysroot "$sysroot" "$architecture"
	) 9>"$sysroot.lock"
	local constants
	constants=$(printf '%s\n' '[constants]' "sysroot = '$sysroot'" "launcher = [$(cross_launcher "$1")]")
	# Meson reads cross files only for a new build folder.
	if [[ $(cat "$constants_file" 2>/dev/null) != "$constants" ]]; then
		rm -rf "$root/build/cross-$1"
		echo "$constants" >"$constants_file"
	fi
	configure "build/cross-$1" --cross-file "$constants_file" --cross-file "$root/scripts/cross/$1.ini" \
		-Dauto_features=disabled -Dtests=enabled -Dwerror="$(is_ci)"
}

run_test_cross() {
	local processors=(aarch64 i686) processor
	if [[ ${1:-} == aarch64 || ${1:-} == i686 ]]; then
		processors=("$1")
		shift
	fi
	for processor in "${processors[@]}"; do
		configure_cross "$processor"
		run_suite "build/cross-$processor" --suite unit "$@"
	done
}
