# shellcheck shell=bash
# The Debian and Ubuntu packages that each job of ./dev needs, and functions that install them.

build_packages=(
	gcc libc6-dev meson ninja-build pkg-config libpixman-1-dev libcairo2-dev fonts-dejavu-core
	libwayland-dev wayland-protocols libdecor-0-dev libdecor-0-plugin-1-cairo
	libxkbcommon-dev libxkbcommon-x11-dev
	libxcb1-dev libxcb-shm0-dev libxcb-present-dev libxcb-xkb-dev libxcb-damage0-dev libxcb-xfixes0-dev
	libegl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri
)
# ImGui's OpenGL back end loads libGL.
imgui_packages=(g++ libimgui-dev libgl1)
test_packages=(
	check weston sway grim wtype xvfb xwayland xdotool util-linux foot gtk-3-examples xterm x11-apps
	libxcb-composite0-dev libvncserver-dev libxcb-randr0-dev fuzzel "${imgui_packages[@]}"
	gtk-4-examples qt6ct qt6-wayland
)
# shellcheck disable=SC2034 # For dev.
packaging_packages=(git cmake)
# shellcheck disable=SC2034 # For abi.sh.
abi_packages=(abigail-tools python3)
# Without these the benchmark leaves some rows out. One wlroots is enough.
wlroots_packages=(libwlroots-0.18-dev libwlroots-dev)
bench_packages=(libsdl2-dev libyuv-dev weston "${wlroots_packages[@]}")
# The benchmark's VNC rows: what they are built with, their peers, and the programs on screen.
vnc_bench_packages=(libvncserver-dev x11vnc tigervnc-scraping-server xvfb xdotool xterm gtk-3-examples)
# shellcheck disable=SC2034 # For latest.sh: compositors on wlroots 0.18, for damage-wlroots.
latest_packages=(labwc cage)
# shellcheck disable=SC2034 # For dev: a client in the benchmark's sway rows.
latest_bench_packages=(mpv)
# shellcheck disable=SC2034 # For dev.
fuzz_packages=(check clang libclang-rt-dev llvm)
# shellcheck disable=SC2034 # For coverage.sh.
coverage_packages=(check gcovr)
# shellcheck disable=SC2034 # For cross.sh, which adds a compiler.
cross_packages=(gcc meson ninja-build pkg-config qemu-user)
# shellcheck disable=SC2034 # For cross.sh, which unpacks these and installs none.
sysroot_packages=(libpixman-1-0 libpixman-1-dev check libsubunit0 libsubunit-dev)
# shellcheck disable=SC2034 # For dev.
plot_packages=(gnuplot-nox)
docs_packages=(doxygen)
conformance_packages=(wlcs)
lint_packages=(
	clang clang-format clang-tidy shellcheck flake8 mypy libc6-dev-arm64-cross "${docs_packages[@]}"
	"${conformance_packages[@]}"
)
# shellcheck disable=SC2034 # For root.sh.
bootstrap_packages=(debootstrap debian-archive-keyring)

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
	gcc-*-linux-gnu) command -v "${1#gcc-}-gcc" ;;
	libc6-dev-arm64-cross) [[ -d /usr/aarch64-linux-gnu/include ]] ;;
	libc6-dev-i386-cross) [[ -d /usr/i686-linux-gnu/include ]] ;;
	qemu-user) command -v qemu-aarch64 ;;
	abigail-tools) command -v abidiff ;;
	gnuplot-nox) command -v gnuplot ;;
	ninja-build) command -v ninja ;;
	xvfb) command -v Xvfb ;;
	xwayland) command -v Xwayland ;;
	gtk-3-examples) command -v gtk3-widget-factory ;;
	gtk-4-examples) command -v gtk4-demo-application ;;
	x11-apps) command -v ico ;;
	util-linux) command -v setpriv ;;
	fonts-* | *-keyring | *-plugin-* | *-mesa* | libgl1 | qt6-wayland) true ;;
	libgles-dev) pkg-config --exists glesv2 ;;
	check | wayland-protocols | wlcs) pkg-config --exists "$1" ;;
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

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_install() {
	has_apt && { ((EUID == 0)) || command -v sudo >/dev/null; }
}

# One unreachable third-party source should not stop an install.
update_package_lists() {
	as_root apt-get update -qq >&2 || true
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

	if ! can_install; then
		echo "dev: please install these (Debian's names): ${missing[*]}" >&2
		return 1
	fi
	echo "dev: installing ${missing[*]}" >&2
	update_package_lists
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# Prints the version that apt would install, or nothing.
offered_version() {
	LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]\)/\1/p'
}

# Installs SDL2, libyuv, Weston, ImGui, and a wlroots that the benchmark can drive, if apt has one.
want_bench_packages() {
	can_install || return 0
	# A fresh system knows of no packages yet.
	[[ -n $(offered_version libwlroots-0.18-dev)$(offered_version libwlroots-dev) ]] ||
		update_package_lists
	need_packages libsdl2-dev libyuv-dev weston "${imgui_packages[@]}"
	local package
	for package in "${wlroots_packages[@]}"; do
		if [[ $(offered_version "$package") == 0.1[58].* ]]; then
			need_packages "$package"
			return
		fi
	done
}

# Ubuntu has no firefox-esr, and goes without those rows.
want_vnc_bench_packages() {
	can_install || return 0
	need_packages "${vnc_bench_packages[@]}"
	[[ -z $(offered_version firefox-esr) ]] || need_packages firefox-esr
}
