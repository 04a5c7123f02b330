# shellcheck shell=bash disable=SC2154
# ./dev test-bare: runs the README's commands, and builds and installs the Debian packages, on a
# minimal Debian system. Needs packages.sh and root.sh.

bare_suite=bookworm

# try_readme FOLDER [TEST...]
try_readme() {
	mkdir "$1"
	tar -C /usr/src/libdamage -c . | tar -C "$1" -x
	cd "$1" || return
	shift
	echo "bare: ./dev demo, as $(id -un)"
	./dev demo
	[[ -s build/particles.png ]]
	echo "bare: ./dev test $*, as $(id -un)"
	./dev test "$@"
}

# Also removes apt's lists and a package that each command needs, so that installing through sudo
# is tested.
add_user() {
	need_packages sudo
	useradd --create-home --uid 1000 --user-group newcomer
	echo 'newcomer ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/newcomer
	apt-get remove -qq -y libxcb-damage0-dev check
	rm -rf /var/lib/apt/lists/*
}

# Runs in a fresh root, so that a missing Build-Depends entry fails.
build_debian_packages() {
	echo "bare: building the Debian packages"
	cp -a /usr/src/libdamage /var/tmp/
	cd /var/tmp/libdamage || return
	update_package_lists
	apt-get build-dep -qq -y --no-install-recommends --build-profiles=pkg.libdamage.imgui .
	dpkg-buildpackage --build=binary --no-sign --build-profiles=pkg.libdamage.imgui
}

# Runs in another fresh root, so that a missing Depends entry fails.
try_debian_packages() {
	echo "bare: installing the Debian packages"
	update_package_lists
	apt-get install -qq -y --no-install-recommends /var/tmp/*.deb gcc libc6-dev pkg-config
	cd /tmp || return
	damage-particles --backend headless --frames 3
	damage-check --timeout 60 -- damage-particles --size 200x120 --count 20 --frames 5 --hold --no-hud
	damage-imgui --backend headless --frames 3 --verify
	damage-trace --help >/dev/null
	damage-vnc --help >/dev/null
	local flags
	read -ra flags < <(pkg-config --cflags --libs damage-{wayland,xcb,cairo,egl})
	gcc /usr/src/libdamage/examples/hello.c "${flags[@]}" -o shared
	./shared
	read -ra flags < <(pkg-config --cflags --libs --static damage)
	gcc -static /usr/src/libdamage/examples/hello.c "${flags[@]}" -lm -o static
	./static
}

# copy_bare_root FOLDER
copy_bare_root() {
	as_root rm -rf --one-file-system "$1"
	as_root cp -a "$roots_cache/bare" "$1"
	refresh_resolver "$1"
	as_root mkdir "$1/usr/src/libdamage"
	tar -C "$root" --exclude='./build*' --exclude=./.git -c . |
		as_root tar -C "$1/usr/src/libdamage" -x --no-same-owner
}

# bare_step FOLDER USER:GROUP FUNCTION [ARGUMENT...]
bare_step() {
	local system=$1 user=$2
	shift 2
	# shellcheck disable=SC2016 # The inner shell expands this.
	in_root "$system" "$user" env -u CI -C /usr/src/libdamage DEBIAN_FRONTEND=noninteractive \
		bash -euo pipefail -c 'source scripts/packages.sh; source scripts/bare.sh; "$@"' bash "$@"
}

test_bare_readme() {
	local system=$roots_cache/bare-readme
	copy_bare_root "$system"
	bare_step "$system" 0:0 try_readme /root/libdamage "$@"
	bare_step "$system" 0:0 add_user
	bare_step "$system" 1000:1000 try_readme /home/newcomer/libdamage "$@"
	as_root rm -rf --one-file-system "$system"
}

test_bare_packages() {
	local builder=$roots_cache/bare-builder target=$roots_cache/bare-target
	copy_bare_root "$builder"
	bare_step "$builder" 0:0 build_debian_packages
	copy_bare_root "$target"
	as_root cp "$builder"/var/tmp/*.deb "$target/var/tmp/"
	bare_step "$target" 0:0 try_debian_packages
	as_root rm -rf --one-file-system "$builder" "$target"
}

# After a failure, the root is kept for inspection until the next run.
run_test_bare() {
	[[ -d $roots_cache/bare ]] || bootstrap_root "$bare_suite" "$roots_cache/bare"
	local part=both
	if [[ ${1:-} == readme || ${1:-} == packages ]]; then
		part=$1
		shift
	fi
	[[ $part == packages ]] || test_bare_readme "$@"
	[[ $part == readme ]] || test_bare_packages
	echo "bare: passed"
}
