# shellcheck shell=bash
# The Debian and Ubuntu packages behind each verb of ./dev, and their installation.

build_packages=(
	gcc libc6-dev meson ninja-build pkg-config libpixman-1-dev libcairo2-dev fonts-dejavu-core
	libwayland-dev wayland-protocols libdecor-0-dev libdecor-0-plugin-1-cairo
	libxkbcommon-dev libxkbcommon-x11-dev
	libxcb1-dev libxcb-shm0-dev libxcb-present-dev libxcb-xkb-dev
)
test_packages=(check g++ weston sway grim wtype xvfb xdotool util-linux)
bench_packages=()
lint_packages=(clang clang-format clang-tidy shellcheck)

has_apt() {
	command -v dpkg-query >/dev/null && command -v apt-get >/dev/null
}

# Prints those of the given packages that are not installed.
missing_packages() {
	local installed package
	installed=$(dpkg-query -W -f '${db:Status-Abbrev}${Package}\n' "$@" 2>/dev/null || true)
	for package in "$@"; do
		grep -qxF -e "ii $package" -e "hi $package" <<<"$installed" || echo "$package"
	done
}

installed_packages_digest() {
	if has_apt; then
		missing_packages "${build_packages[@]}" "${test_packages[@]}" "${bench_packages[@]}" \
			"${lint_packages[@]}" | cksum
	fi
}

# Whether this system has what a Debian package provides, for systems without dpkg.
provides() {
	case $1 in
	gcc | libc6-dev) command -v cc ;;
	g++) command -v c++ ;;
	ninja-build) command -v ninja ;;
	xvfb) command -v Xvfb ;;
	util-linux) command -v setpriv ;;
	fonts-* | *-plugin-*) true ;;
	check | wayland-protocols) pkg-config --exists "$1" ;;
	libcairo2-dev) pkg-config --exists cairo ;;
	libwayland-dev) pkg-config --exists wayland-client ;;
	libdecor-0-dev) pkg-config --exists libdecor-0 ;;
	libxcb1-dev) pkg-config --exists xcb ;;
	lib*-dev)
		local module=${1#lib}
		module=${module%-dev}
		pkg-config --exists "${module%0}"
		;;
	*) command -v "$1" ;;
	esac >/dev/null 2>&1
}

need_packages() {
	local missing=() package
	if has_apt; then
		mapfile -t missing < <(missing_packages "$@")
	else
		for package in "$@"; do
			provides "$package" || missing+=("$package")
		done
	fi
	((${#missing[@]} > 0)) || return 0

	local as_root=()
	((EUID == 0)) || as_root=(sudo)
	if ! has_apt || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
		echo "dev: please install these (Debian's names): ${missing[*]}" >&2
		return 1
	fi
	echo "dev: installing ${missing[*]}" >&2
	# One unreachable third-party source should not stop the install.
	"${as_root[@]}" apt-get update -qq >&2 || true
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}
